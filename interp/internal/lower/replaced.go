package lower

import (
	"go/types"
	"reflect"
	"unsafe"
	"weak"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// A slot is for one signature. Functions are checked again and find the new
// slot, but a closure that was made earlier goes on calling the old. So an old
// slot gets code that fails with the reason, until its signature comes back.

// history is what it takes to find the slots that a redefinition leaves behind.
type history struct {
	functions  map[string][]*version // by name
	methods    []*version
	versions   map[weak.Pointer[slot]]*version
	lost       map[*form.Slot]unsafe.Pointer // methods, since the last Withdraw
	promotions map[string]*promotion
}

func newHistory() history {
	return history{
		functions: map[string][]*version{}, versions: map[weak.Pointer[slot]]*version{},
		lost: map[*form.Slot]unsafe.Pointer{}, promotions: map[string]*promotion{},
	}
}

// version is the function that a slot was last filled from.
type version struct {
	slot     weak.Pointer[slot]
	function *types.Func
	receiver types.Type // which may only have inherited the method
	text     string
}

func (p *Program) remember(s *slot, fn *ssa.Function) {
	origin, receiver := fn.Object().(*types.Func).Origin(), fn.Signature.Recv()
	isFunction := origin.Signature().Recv() == nil && origin.Pkg().Path() == check.Path
	if receiver == nil && !isFunction {
		return
	}
	delete(p.history.lost, &s.Slot)
	v := p.history.versions[weak.Make(s)]
	if v == nil {
		v = &version{slot: weak.Make(s)}
		if p.history.versions[v.slot] = v; isFunction {
			p.history.functions[origin.Name()] = append(p.history.functions[origin.Name()], v)
		} else {
			p.history.methods = append(p.history.methods, v)
		}
	}
	if v.function = origin; isFunction {
		v.text = p.scope.Text(origin.Name())
	} else {
		v.receiver = receiver.Type()
	}
}

// refreshMethods gives the methods of types that a cell has declared again their new code.
func (p *Program) refreshMethods(names map[int]*types.TypeName) {
	if len(names) == 0 {
		return
	}
	for _, v := range p.history.methods {
		s := v.slot.Value()
		if s == nil || !p.scope.TakesMethodsFrom(v.receiver, names) {
			continue
		}
		sel := types.NewMethodSet(p.scope.Newest(v.receiver)).Lookup(v.function.Pkg(), v.function.Name())
		// An instance of a generic method gets new code from a caller that is checked again, which takes it off the list.
		generic := v.function.Signature().TypeParams().Len() > 0
		if sel != nil && !generic && sel.Type().(*types.Signature).TypeParams().Len() == 0 && p.scope.Key(sel.Type()) == p.scope.Key(v.function.Type()) {
			p.Method(sel)
		} else {
			s.origin, p.history.lost[&s.Slot] = nil, p.Failing(s.Signature, check.Replaced(check.MethodTitle(v.receiver, v.function.Name())))
		}
	}
	p.refreshPromotions(names)
}

// Withdraw returns the slots whose code is no longer what a name stands for, each with code that says so.
func (p *Program) Withdraw(names []check.Rebinding) map[*form.Slot]unsafe.Pointer {
	withdrawn := p.history.lost
	p.history.lost = map[*form.Slot]unsafe.Pointer{}
	for _, name := range names {
		if v := name.Variable; v != nil {
			signature := p.eraser.Signature(v.Type.Underlying().(*types.Signature))
			abi.Poke((*unsafe.Pointer)(p.storage(v)), p.Failing(signature, check.Replaced(name.Name)))
		}
		var kept []*version
		for _, v := range p.history.functions[name.Name] {
			switch s := v.slot.Value(); {
			case s == nil || name.Forgotten:
			case p.scope.StillMeans(v.function, v.text):
				kept = append(kept, v)
				continue
			default:
				s.origin, withdrawn[&s.Slot] = nil, p.Failing(s.Signature, check.Replaced(name.Name))
			}
			delete(p.history.versions, v.slot)
		}
		if p.history.functions[name.Name] = kept; name.Forgotten {
			delete(p.history.functions, name.Name)
			delete(p.named, check.Path+"."+name.Name)
		}
	}
	return withdrawn
}

// Failing returns a function value that fails the cell.
func (p *Program) Failing(signature reflect.Type, message string) unsafe.Pointer {
	machine := p.machine
	return abi.FuncPointer(reflect.MakeFunc(signature, func([]reflect.Value) []reflect.Value {
		machine.Fail(rt.Broken, message)
		return nil
	}))
}
