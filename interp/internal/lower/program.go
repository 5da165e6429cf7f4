// Package lower turns checked cells into package form's flat functions, by way
// of go/ssa. That settles evaluation order, constants, closures, loop variables,
// range, switch and generics once, for every tier.
package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"weak"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/describe"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/library"
	"github.com/eigenbook/eigenbook/interp/internal/operands"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// Program is the lowered state of a session.
type Program struct {
	fset    *token.FileSet
	scope   *check.Scope
	library *library.Library
	machine *rt.Machine
	eraser  *erase.Eraser
	types   *describe.Table
	// substitutes replaces compiled functions, by full name.
	substitutes map[string]any

	ssa     *ssa.Program
	ssaAge  int
	generic []*check.Cell // earlier cells that later ones can instantiate
	twins   map[*types.Package]*library.Source
	// A slot lasts while a name or some code leads to it.
	slots   map[string]weak.Pointer[slot]
	named   map[string]*slot
	history history
	// Operands knows the shapes behind a panic of gonum's.
	Operands operands.Witness

	// The cell being lowered:
	cell      *check.Cell
	unit      *Unit
	anonymous map[*ssa.Function]*form.Slot
	queue     []func()
}

// Unit is a lowered cell.
type Unit struct {
	// Definitions gives Slots their new functions.
	Slots       []*form.Slot
	Definitions map[*form.Slot]*form.Func
	// Entries are the functions to run, in order.
	Entries []*form.Func
}

// New returns an empty program. hooks implements the functions of check.Hooks.
func New(fset *token.FileSet, scope *check.Scope, lib *library.Library, machine *rt.Machine, hooks map[string]any) *Program {
	p := &Program{
		fset: fset, scope: scope, library: lib, machine: machine, substitutes: machine.Substitutes(),
		twins: map[*types.Package]*library.Source{}, slots: map[string]weak.Pointer[slot]{}, named: map[string]*slot{},
		history: newHistory(),
	}
	for name, hook := range hooks {
		p.substitutes[check.Hooks.Scope().Lookup(name).(*types.Func).FullName()] = hook
	}
	p.eraser = erase.New(scope.Key, p.Compiled)
	p.types = describe.New(scope, p.eraser, p)
	return p
}

// Compiled returns the descriptor of a compiled package's type.
func (p *Program) Compiled(t *types.Named) (reflect.Type, bool) {
	if t.TypeArgs().Len() > 0 || p.scope.ID(t.Obj()) != 0 {
		return nil, false
	}
	return p.library.Type(t.Obj())
}

// Value returns a variable as its true type.
func (p *Program) Value(v *check.Variable) (value reflect.Value, defined *Unit) {
	p.begin(nil)
	value = reflect.NewAt(p.types.Type(v.Type), p.storage(v)).Elem()
	return value, p.end()
}

func (p *Program) begin(cell *check.Cell) {
	p.cell, p.queue, p.anonymous = cell, nil, map[*ssa.Function]*form.Slot{}
	p.unit = &Unit{Definitions: map[*form.Slot]*form.Func{}}
}

func (p *Program) end() *Unit {
	for i := 0; i < len(p.queue); i++ {
		p.queue[i]()
	}
	unit := p.unit
	p.begin(nil)
	return unit
}

// Lower lowers a cell that Vet has passed and the scope has committed.
func (p *Program) Lower(cell *check.Cell) *Unit {
	p.begin(cell)
	pkg := p.build(cell)
	p.refreshMethods(cell.Types)
	p.types.Update(cell.Types)
	p.clear(cell.Cleared)
	p.markShared(pkg.Func(check.MainFunc))
	for _, decl := range cell.File.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && isCallable(decl) {
			if fn := p.ssa.FuncValue(cell.Info.Defs[decl.Name].(*types.Func)); fn.TypeParams().Len() == 0 {
				p.slotOf(fn)
			}
		}
	}
	for _, fn := range []*ssa.Function{pkg.Func("init"), pkg.Func(check.MainFunc)} {
		if len(fn.Blocks) > 1 || len(fn.Blocks[0].Instrs) > 1 {
			p.unit.Entries = append(p.unit.Entries, p.function(fn))
		}
	}
	return p.end()
}

// isCallable reports whether a later cell can name a function or method.
func isCallable(decl *ast.FuncDecl) bool {
	name := decl.Name.Name
	return name != "_" && name != check.MainFunc && (name != "init" || decl.Recv != nil)
}

// Release clears every variable, since a plugin may point to one for the life of the process.
func (p *Program) Release() { p.clear(p.variables()) }

// Retire is Release for variables that have lost their names, unless something else can reach them.
func (p *Program) Retire(variables []*check.Variable) {
	p.clear(slices.DeleteFunc(variables, func(v *check.Variable) bool {
		current, _, _ := p.scope.Lookup(v.Name)
		return v == current || v.Shared || v.Address == nil
	}))
}

func (p *Program) clear(variables []*check.Variable) {
	for _, v := range variables {
		reflect.NewAt(p.eraser.Type(v.Type), p.storage(v)).Elem().SetZero()
	}
}

func (p *Program) variables() (list []*check.Variable) {
	for _, name := range p.scope.Names() {
		if v, _, _ := p.scope.Lookup(name); v != nil && v.Address != nil {
			list = append(list, v)
		}
	}
	return list
}

// build returns the cell in SSA form.
func (p *Program) build(cell *check.Cell) *ssa.Package {
	// An ssa.Program forgets nothing, so it is replaced from time to time.
	const lifetime = 200
	if p.ssaAge++; p.ssa == nil || p.ssaAge%lifetime == 0 {
		p.ssa = ssa.NewProgram(p.fset, ssa.InstantiateGenerics|ssa.BareInits|ssa.BuildSerially)
		for _, old := range p.generic {
			p.create(old.Package, []*ast.File{old.File}, old.Info)
		}
	}
	if declaresGeneric(cell.File) {
		p.generic = append(p.generic, cell)
	}
	p.useTwins(cell.Info)
	countArrayRanges(cell.File, cell.Info)
	pkg := p.create(cell.Package, []*ast.File{cell.File}, cell.Info)
	pkg.Build()
	return pkg
}

func declaresGeneric(file *ast.File) bool {
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			return decl.Type.TypeParams != nil
		case *ast.GenDecl:
			return decl.Tok == token.TYPE && decl.Specs[0].(*ast.TypeSpec).TypeParams != nil
		}
		return false
	})
}

// create adds a package with bodies to the SSA program, and each package whose functions or variables it uses.
func (p *Program) create(pkg *types.Package, files []*ast.File, info *types.Info) *ssa.Package {
	created := p.ssa.CreatePackage(pkg, files, info, false)
	for _, obj := range info.Uses {
		_, isFunc := obj.(*types.Func)
		_, isVar := obj.(*types.Var)
		from := obj.Pkg()
		if !isFunc && !isVar || from == nil || obj.Parent() != from.Scope() || p.ssa.Package(from) != nil {
			continue
		}
		if twin := p.twins[from]; twin != nil {
			p.create(from, twin.Files, twin.Info).Build()
		} else {
			p.ssa.CreatePackage(from, nil, nil, false)
		}
	}
	return created
}

// useTwins points each use of a compiled package's generic function at its twin, which has a body.
func (p *Program) useTwins(info *types.Info) {
	for id := range info.Instances {
		fn, ok := info.Uses[id].(*types.Func)
		if !ok {
			continue
		}
		if twin, source, ok := p.library.Body(fn); ok {
			info.Uses[id] = twin
			if p.twins[source.Pkg] == nil {
				p.twins[source.Pkg] = source
				p.useTwins(source.Info)
			}
		}
	}
}

// Publish gives types the methods that the latest cell has declared, once its unit is defined.
func (p *Program) Publish() error { return p.types.Publish() }
