package engine

import (
	"fmt"
	"go/token"
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// This file keeps expressions to the shapes that yaegi gets right.

func (p *printer) Spell(e form.Expr) string {
	switch e := e.(type) {
	case *form.Const:
		return p.export(e.Value)
	case *form.Address:
		return p.export(reflect.ValueOf(e.Pointer))
	case *form.HostFunc:
		return p.export(reflect.ValueOf(e.Pointer))
	case *form.SlotFunc:
		return "*" + p.export(reflect.ValueOf(&e.Slot.Code))
	case *form.AddressOf:
		if whole, ok := e.Place.(*form.Deref); ok { // giving the pointer a type checks it
			return "P(" + p.TypeName(reflect.TypeFor[*byte]()) + "(" + p.Expr(whole.Pointer) + "))"
		}
	}
	if reshaped := p.reshape(e); reshaped != nil {
		return p.Expr(reshaped)
	}
	return ""
}

func (p *printer) TypedPointer(e *form.Deref) string {
	if e.T.Kind() == reflect.Array { // yaegi mistakes the element type of the host's pointers to arrays
		return fmt.Sprintf("(*[%d]%s)(%s)", e.T.Len(), p.TypeName(e.T.Elem()), p.Expr(e.Pointer))
	}
	if address, ok := e.Pointer.(*form.Address); ok {
		return p.export(reflect.NewAt(e.T, address.Pointer))
	}
	return ""
}

// reshape returns an equal expression that suits yaegi better, or nil.
func (p *printer) reshape(e form.Expr) form.Expr {
	switch e := e.(type) {
	case *form.Binary:
		// yaegi would give two bools one branch, and would compare two of the host's pointers as constants.
		if _, known := e.X.(*form.Address); known || e.X.Type().Kind() == reflect.Bool && (!isSimple(e.X) || !isSimple(e.Y)) {
			return &form.Binary{Op: e.Op, X: p.hold(e.X), Y: p.hold(e.Y)}
		}
	case *form.Convert:
		if _, known := e.X.(*form.Address); known {
			return &form.Convert{X: p.hold(e.X), T: e.T}
		}
	case *form.AddressOf:
		if isBulky(e.Place) || isElementBehindPointer(e.Place) { // yaegi cannot take the address of the latter
			return p.address(e.Place)
		}
	case *form.Field:
		if isBulky(e.X) {
			return &form.Field{X: p.behindPointer(e.X), Index: e.Index}
		}
	case *form.Index:
		if isBulky(e.X) {
			return &form.Index{X: p.behindPointer(e.X), At: e.At}
		}
	case *form.Slice:
		if isBulky(e.X) {
			return &form.Slice{X: p.behindPointer(e.X), Bounds: e.Bounds}
		}
	}
	return nil
}

func isSimple(e form.Expr) bool {
	_, isVar := e.(form.Var)
	_, isConst := e.(*form.Const)
	return isVar || isConst
}

func isElementBehindPointer(e form.Expr) bool {
	element, ok := e.(*form.Index)
	if ok {
		_, ok = element.X.(*form.Deref)
	}
	return ok && element.X.Type().Kind() == reflect.Array
}

// isBulky reports whether a part of a place must be reached by arithmetic, since
// a yaegi frame has room for the value of every expression in the function.
func isBulky(e form.Expr) bool {
	const largest = 512
	return e.Type().Size() > largest && form.Container(e) != nil && isPlace(e)
}

func isPlace(e form.Expr) bool {
	if container := form.Container(e); container != nil {
		return isPlace(container)
	}
	_, isConst := e.(*form.Const)
	return !isConst
}

func (p *printer) behindPointer(place form.Expr) form.Expr {
	return &form.Deref{Pointer: p.address(place), T: place.Type()}
}

var wordType = reflect.TypeFor[uintptr]()

func word(n int) form.Expr { return &form.Const{Value: reflect.ValueOf(uintptr(n))} }

// address finds a place by arithmetic.
func (p *printer) address(place form.Expr) form.Expr {
	container := form.Container(place)
	if container == nil {
		return p.hold(&form.AddressOf{Place: place})
	}
	start := &form.Convert{X: p.address(container), T: wordType}
	var offset form.Expr
	switch place := place.(type) {
	case *form.Field:
		offset = word(place.Offset())
	case *form.Index:
		at := p.hold(place.At)
		p.hold(&form.Index{X: p.hold(&form.Const{Value: reflect.ValueOf(make([]struct{}, container.Type().Len()))}), At: at})
		offset = &form.Binary{Op: token.MUL, X: &form.Convert{X: at, T: wordType}, Y: word(int(place.Type().Size()))}
	}
	return p.hold(&form.Convert{X: &form.Binary{Op: token.ADD, X: start, Y: offset}, T: reflect.TypeFor[unsafe.Pointer]()})
}
