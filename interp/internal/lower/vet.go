package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"runtime"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/library/twin"
)

const (
	seesInterpreter = "it would see the interpreter's functions in place of yours"
	seesCollector   = "the interpreter keeps values alive for longer than compiled code does"
)

// mostParams leaves room for a receiver in what reflect.FuncOf allows.
const mostParams = 127

// refused says why a compiled function or option cannot give a cell what it gives a program.
var refused = map[string]string{
	"runtime.Caller": seesInterpreter, "runtime.Callers": seesInterpreter, "runtime.FuncForPC": seesInterpreter,
	"runtime.Stack": seesInterpreter, "runtime/debug.Stack": seesInterpreter, "runtime/debug.PrintStack": seesInterpreter,
	"log.Lshortfile": seesInterpreter, "log.Llongfile": seesInterpreter,
	"runtime.SetFinalizer": seesCollector, "runtime.AddCleanup": seesCollector,
	"testing.Main":              "it would end the kernel",
	"runtime.Breakpoint":        "it would end the kernel",
	"runtime/debug.SetMaxStack": "the kernel needs the limit to survive endless recursion",
}

func refusal(name string) string {
	if refused[name] == "" {
		return ""
	}
	return name + " is not supported in cells: " + refused[name]
}

// Vet refuses a cell that could not behave as compiled Go does.
func (p *Program) Vet(cell *check.Cell) error {
	for n := range ast.Preorder(cell.File) {
		var problem string
		switch n := n.(type) {
		case *ast.Ident:
			if fn, ok := cell.Info.Uses[n].(*types.Func); ok {
				problem = p.vetFunc(fn)
			} else if c, ok := cell.Info.Uses[n].(*types.Const); ok && c.Pkg() != nil {
				problem = refusal(c.Pkg().Path() + "." + c.Name())
			} else if v, ok := cell.Info.Defs[n].(*types.Var); ok && v.Parent() == cell.Package.Scope() {
				problem = vetSize(v)
			}
		case *ast.CallExpr:
			if builtin, ok := typeutil.Callee(cell.Info, n).(*types.Builtin); ok && builtin.Name() == "Offsetof" && cell.Info.Types[n].Value == nil {
				problem = "unsafe.Offsetof is not supported in cells where it depends on a type parameter"
			}
		case *ast.FuncType:
			if n.Params.NumFields()+n.Results.NumFields() > mostParams {
				problem = fmt.Sprintf("a function in a cell can have at most %d parameters and results: pass a struct", mostParams)
			}
		}
		if problem != "" {
			return p.scope.Refuse(p.placeOf(n, cell), problem)
		}
	}
	return nil
}

// placeOf finds a generated declaration by the first use of what it declares.
func (p *Program) placeOf(n ast.Node, cell *check.Cell) token.Pos {
	pos := n.Pos()
	if id, ok := n.(*ast.Ident); ok && !pos.IsValid() {
		for use, obj := range cell.Info.Uses {
			if obj == cell.Info.Defs[id] && (!pos.IsValid() || use.Pos() < pos) {
				pos = use.Pos()
			}
		}
	}
	return pos
}

func (p *Program) vetFunc(fn *types.Func) string {
	recv := fn.Signature().Recv()
	if fn.Pkg() == nil || fn.Pkg().Path() == check.Path || recv != nil && types.IsInterface(recv.Type()) {
		return ""
	}
	name := fn.Origin().FullName()
	if refused[name] != "" {
		return refusal(name)
	}
	if _, _, ok := p.library.Body(fn); ok || twin.HasCompiled(name) {
		return ""
	}
	if _, ok := p.libraryFunc(fn); !ok {
		return name + " is not supported in cells: it is generic, and the kernel does not have its source"
	}
	return ""
}

var sizes = types.SizesFor("gc", runtime.GOARCH)

func vetSize(v *types.Var) string {
	if err := memory.Check(float64(sizes.Sizeof(v.Type())), v.Name()); err != nil {
		return fmt.Sprintf("%v: make it smaller", err)
	}
	return ""
}
