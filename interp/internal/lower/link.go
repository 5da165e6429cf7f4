package lower

import (
	"go/types"
	"reflect"
	"strings"
	"sync/atomic"
	"unsafe"
	"weak"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/library/twin"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// slot is a function's slot, and the declaration that it was last filled from.
type slot struct {
	form.Slot
	origin types.Object
}

// Method returns the slot of a concrete method, and sees that it gets defined.
func (p *Program) Method(sel *types.Selection) *form.Slot { return p.slotOf(p.ssa.MethodValue(sel)) }

// functionKey is equal for two functions when one can stand for the other in earlier callers.
func (p *Program) functionKey(fn *ssa.Function) string {
	name := fn.Name()
	if fn.Origin() != nil {
		name = fn.Origin().Name()
	}
	if recv := fn.Signature.Recv(); recv != nil {
		name = p.scope.Key(recv.Type()) + "." + types.Id(fn.Object().Pkg(), name)
	} else {
		name = fn.Object().Pkg().Path() + "." + name
	}
	return name + p.typeArgsKey(fn) + p.scope.Key(fn.Signature)
}

func (p *Program) typeArgsKey(fn *ssa.Function) (key string) {
	for _, arg := range fn.TypeArgs() {
		key += "[" + p.scope.Key(arg) + "]"
	}
	return key
}

// slotOf returns the slot of a function that captures nothing. It queues a new
// definition unless the slot already has this one or a later one.
func (p *Program) slotOf(fn *ssa.Function) *form.Slot {
	if fn.Object() == nil || fn.Object().Pkg() == nil && fn.Signature.Recv() == nil || strings.HasPrefix(fn.Name(), "init#") {
		if p.anonymous[fn] == nil {
			p.anonymous[fn] = &form.Slot{Signature: p.eraser.Signature(fn.Signature)}
			p.define(p.anonymous[fn], fn)
		}
		return p.anonymous[fn]
	}
	key := p.functionKey(fn)
	s := p.slots[key].Value()
	if s == nil {
		s = &slot{Slot: form.Slot{Signature: p.eraser.Signature(fn.Signature)}}
		p.slots[key] = weak.Make(s)
	}
	if fn.Signature.Recv() != nil || len(fn.TypeArgs()) > 0 || fn.Synthetic != "" && fn.Pkg == nil {
		p.named[key] = s
	} else if fn.Blocks != nil {
		p.named[fn.String()] = s // in place of the function's slot for another signature
	}
	origin := fn.Object().(*types.Func).Origin()
	fromEarlierCell := fn.Pkg != nil && fn.Pkg.Pkg.Path() == check.Path && (p.cell == nil || fn.Pkg.Pkg != p.cell.Package)
	if code, compiled := p.compiledFunc(fn); compiled {
		s.Code = abi.FuncPointer(code)
	} else if s.origin != origin && fn.Blocks != nil && !fromEarlierCell && !p.outdated(origin) {
		s.origin = origin
		p.remember(s, fn)
		p.define(&s.Slot, fn)
	}
	return &s.Slot
}

// outdated reports whether a generic method, or a generic type's, has been checked again since.
func (p *Program) outdated(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	if recv == nil || fn.Signature().RecvTypeParams().Len()+fn.Signature().TypeParams().Len() == 0 {
		return false
	}
	t := recv.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named := types.Unalias(t).(*types.Named).Origin()
	return p.scope.Current(named) != named
}

func (p *Program) define(s *form.Slot, fn *ssa.Function) {
	p.unit.Slots = append(p.unit.Slots, s)
	p.queue = append(p.queue, func() { p.unit.Definitions[s] = p.function(fn) })
}

// compiledFunc returns the compiled code of a function, if no cell or twin has to supply it.
func (p *Program) compiledFunc(fn *ssa.Function) (reflect.Value, bool) {
	obj, _ := fn.Object().(*types.Func)
	if obj == nil || obj.Pkg() == nil || obj.Pkg().Path() == check.Path {
		return reflect.Value{}, false
	}
	if fn.Blocks != nil || twin.HasCompiled(obj.Origin().FullName()) {
		return twin.Compiled(obj.Origin().FullName(), p.eraser.Signature(fn.Signature))
	}
	code, ok := p.libraryFunc(obj)
	if !ok {
		// Only a method table can get here, since Vet refuses a call.
		code = reflect.MakeFunc(p.eraser.Signature(fn.Signature), func([]reflect.Value) []reflect.Value {
			p.machine.Fail(rt.Broken, obj.FullName()+" cannot be called on a type that a cell declares")
			return nil
		})
	}
	return p.Operands.Watch(obj, code), true
}

const ownModule = "github.com/eigenbook/eigenbook/"

func (p *Program) libraryFunc(fn *types.Func) (reflect.Value, bool) {
	if substitute, ok := p.substitutes[fn.FullName()]; ok {
		return reflect.ValueOf(substitute), true
	}
	if strings.HasPrefix(fn.Origin().FullName(), "(*sync/atomic.Pointer[") {
		// Every instance has the same code.
		method, ok := reflect.TypeFor[*atomic.Pointer[byte]]().MethodByName(fn.Name())
		return method.Func, ok
	}
	code, ok := p.library.Func(fn)
	if ok && strings.HasPrefix(fn.Pkg().Path(), ownModule) {
		code = p.machine.Interruptible(code, p.library.ContextTwin(fn))
	}
	return code, ok
}

// variableOf returns the session's variable behind a global, or nil for a compiled package's.
func (p *Program) variableOf(g *ssa.Global) *check.Variable {
	obj, _ := g.Object().(*types.Var)
	if p.cell != nil && p.cell.Package == g.Pkg.Pkg {
		return p.cell.Variables[obj]
	}
	for _, cell := range p.generic {
		if cell.Package == g.Pkg.Pkg {
			return cell.Variables[obj]
		}
	}
	return nil
}

func (p *Program) storage(v *check.Variable) unsafe.Pointer {
	if v.Address == nil {
		v.Address = reflect.New(p.eraser.Type(v.Type)).UnsafePointer()
	}
	return v.Address
}
