package library

import (
	"context"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/library/symbol"
)

// Func returns a function, or an exported concrete method as a method
// expression that takes its declared receiver first. Generic functions and the
// methods of generic types have no compiled form.
func (l *Library) Func(fn *types.Func) (reflect.Value, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	recv := fn.Signature().Recv()
	if recv == nil {
		return l.symbol(fn)
	}
	method, known := l.methods[fn]
	if !known && l.declares(fn) {
		method = l.method(recv.Type(), fn.Name())
		l.methods[fn] = method
	}
	return method, method.IsValid()
}

func (l *Library) method(recv types.Type, name string) reflect.Value {
	pointer, indirect := types.Unalias(recv).(*types.Pointer)
	if indirect {
		recv = pointer.Elem()
	}
	named, ok := types.Unalias(recv).(*types.Named)
	if !ok || types.IsInterface(named) {
		return reflect.Value{}
	}
	t, ok := l.namedType(named.Obj())
	if !ok {
		return reflect.Value{}
	}
	if indirect {
		t = reflect.PointerTo(t)
	}
	method, _ := t.MethodByName(name)
	return method.Func
}

// ContextTwin returns the function or method that is fn with a context first,
// and has "Context" after its name. It is the zero value if there is none.
func (l *Library) ContextTwin(fn *types.Func) reflect.Value {
	found, at := fn.Pkg().Scope().Lookup(fn.Name()+"Context"), 0
	if recv := fn.Signature().Recv(); recv != nil {
		found, _, _ = types.LookupFieldOrMethod(recv.Type(), true, fn.Pkg(), fn.Name()+"Context")
		at = 1
	}
	twinFunc, ok := found.(*types.Func)
	if !ok {
		return reflect.Value{}
	}
	plain, _ := l.Func(fn)
	twin, _ := l.Func(twinFunc)
	t := plain.Type()
	params := slices.Insert(slices.Collect(t.Ins()), at, reflect.TypeFor[context.Context]())
	if want := reflect.FuncOf(params, slices.Collect(t.Outs()), t.IsVariadic()); twin.Type() != want {
		panic(fmt.Sprintf("library: %s must be a %v", twinFunc.FullName(), want))
	}
	return twin
}

// Var returns a pointer to a package's variable.
func (l *Library) Var(v *types.Var) (reflect.Value, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.symbol(v)
}

// Type returns the compiled form of a named type that is not generic. That
// includes the unexported and internal types that exported symbols lead to.
func (l *Library) Type(name *types.TypeName) (reflect.Type, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.namedType(name)
}

func (l *Library) namedType(name *types.TypeName) (reflect.Type, bool) {
	if t := l.standIns[name]; t != nil {
		return t, true
	}
	if pointer, ok := l.symbol(name); ok {
		return pointer.Type().Elem(), true
	}
	named, ok := types.Unalias(name.Type()).(*types.Named)
	if !ok || named.TypeParams().Len() > 0 {
		return nil, false
	}
	name = named.Obj()
	if name == types.Universe.Lookup("error") {
		return reflect.TypeFor[error](), true
	}
	if !l.declares(name) {
		return nil, false
	}
	// Search the likeliest tables first: the type's own, then those in use.
	wanted := typeKey{name.Pkg().Path(), name.Name()}
	if t := l.crawler.search(l.compiled[wanted.path], wanted); t != nil {
		return t, true
	}
	for path, pkg := range l.packages {
		if pkg.Complete() {
			if t := l.crawler.search(l.compiled[path], wanted); t != nil {
				return t, true
			}
		}
	}
	return nil, false
}

// symbol looks a package-level object up in its package's table.
func (l *Library) symbol(obj types.Object) (reflect.Value, bool) {
	c := l.owner(obj)
	if c == nil || obj.Pkg().Scope().Lookup(obj.Name()) != obj {
		return reflect.Value{}, false
	}
	i, ok := slices.BinarySearchFunc(c.symbols, obj.Name(), func(s symbol.Symbol, name string) int {
		return strings.Compare(s.Name, name)
	})
	if !ok {
		return reflect.Value{}, false
	}
	return reflect.ValueOf(c.symbols[i].Value), true
}
