package lower

import (
	"go/token"
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// expr is an expression that has not been evaluated yet.
type expr struct {
	node form.Expr
	typ  reflect.Type
	// pointee is set for a pointer known as the place it points to; node is then nil.
	pointee *expr
	nonNil  bool
	parts   []expr // of a tuple

	effects
}

// effects is what ties an expression to its place in the order of evaluation.
type effects struct {
	vars   []form.Var  // that it reads
	reads  bool        // memory, which a store or a call can change
	loads  []token.Pos // where the user's code reads memory
	faults []token.Pos
	size   int // operations
}

// timeless reports whether an expression means the same wherever it is evaluated.
func (e effects) timeless() bool { return !e.reads && len(e.faults) == 0 }

// derive makes an expression of a node that has some operands.
func derive(node form.Expr, operands ...expr) expr {
	e := expr{node: node, typ: node.Type(), effects: effects{size: 1}}
	for _, o := range operands {
		e.vars = append(e.vars, o.vars...)
		e.reads = e.reads || o.reads
		e.loads = append(e.loads, o.loads...)
		e.faults = append(e.faults, o.faults...)
		e.size += o.size
	}
	return e
}

// fault notes that an expression can panic at the current instruction, and returns that position.
func (b *builder) fault(e *expr) token.Pos {
	e.faults = append(e.faults, b.pos)
	return b.pos
}

func (e expr) isVariable() bool { _, ok := e.node.(form.Var); return ok }
func (e expr) isConstant() bool { _, ok := e.node.(*form.Const); return ok }

func (e expr) variable() form.Var      { return e.node.(form.Var) }
func (e expr) constant() reflect.Value { return e.node.(*form.Const).Value }

var (
	boolType = reflect.TypeFor[bool]()
	intType  = reflect.TypeFor[int]()
	uintType = reflect.TypeFor[uint]()
)

func literal(v reflect.Value) expr { return expr{node: &form.Const{Value: v}, typ: v.Type()} }

// number makes a constant of a numeric type.
func number(n int, t reflect.Type) expr { return literal(reflect.ValueOf(n).Convert(t)) }

func integer(n int) expr { return number(n, intType) }

func zero(t reflect.Type) expr { return literal(reflect.Zero(t)) }

func null() expr { return zero(erase.Pointer) }

func operate(x expr, op token.Token, y expr) expr {
	return derive(&form.Binary{Op: op, X: x.node, Y: y.node}, x, y)
}

func unary(op token.Token, x expr) expr { return derive(&form.Unary{Op: op, X: x.node}, x) }

func not(x expr) expr { return unary(token.NOT, x) }

func length(x expr) expr { return derive(&form.Len{X: x.node}, x) }

func capacity(x expr) expr { return derive(&form.Len{X: x.node, Cap: true}, x) }

func field(x expr, i int) expr { return derive(&form.Field{X: x.node, Index: i}, x) }

func (b *builder) convert(x expr, t reflect.Type) expr {
	if x.typ == t {
		return x
	}
	x = b.unconstant(x)
	return derive(&form.Convert{X: x.node, T: t}, x)
}

// hostPointer is an address that is known now.
func hostPointer(key string, address unsafe.Pointer) expr {
	return expr{node: &form.Address{Key: key, Pointer: address}, typ: erase.Pointer, nonNil: true}
}

// flag reads a bool of the host.
func (b *builder) flag(name string, p *bool) expr {
	return b.loadAt(hostPointer(name, unsafe.Pointer(p)), boolType)
}

// newVar adds a variable to the function.
func (b *builder) newVar(t reflect.Type) expr {
	v := form.Var{Index: len(b.out.Vars), T: t}
	b.out.Vars = append(b.out.Vars, v)
	return expr{node: v, typ: t, effects: effects{vars: []form.Var{v}}}
}

// hold evaluates an expression into a variable, unless it is one that cannot change.
func (b *builder) hold(e expr) expr {
	if e = rvalue(e); e.isVariable() && !e.reads {
		return e
	}
	v := b.newVar(e.typ)
	v.nonNil = e.nonNil
	b.compute(v, e)
	return v
}

// simple is hold for an operand that may stay a constant.
func (b *builder) simple(e expr) expr {
	if e.isConstant() {
		return e
	}
	return b.hold(e)
}

// unconstant keeps a compiler from folding an operation that Go does at run time.
func (b *builder) unconstant(e expr) expr {
	if e.isConstant() {
		return b.hold(e)
	}
	return e
}

// rvalue spells out a pointer that is known as a place.
func rvalue(e expr) expr {
	if e.pointee == nil {
		return e
	}
	address := derive(&form.AddressOf{Place: e.pointee.node}, *e.pointee)
	if place, ok := e.pointee.node.(*form.Deref); ok && len(e.faults) == 0 {
		address.node = place.Pointer
	}
	address.nonNil = true
	return address
}

// addressOf returns the pointer to a place.
func addressOf(place expr) expr {
	return expr{typ: erase.Pointer, pointee: &place, nonNil: true, effects: place.effects}
}

// lend returns the address of a value, for a call that neither changes nor keeps it.
func (b *builder) lend(e expr) expr {
	if !e.isVariable() {
		e = b.hold(e)
	}
	return derive(&form.AddressOf{Place: e.node, Lent: true}, e)
}

// lendToCopy is lend for a call that keeps a copy of the value.
func (b *builder) lendToCopy(e expr) expr {
	address := b.lend(e)
	address.node.(*form.AddressOf).Copied = true
	return address
}

// placeAt returns the place of some type that a pointer points to. Naming it reads nothing.
func (b *builder) placeAt(pointer expr, t reflect.Type) expr {
	if pointer.pointee != nil && pointer.pointee.typ == t {
		return *pointer.pointee
	}
	pointer = rvalue(pointer)
	node := &form.Deref{Pointer: pointer.node, T: t}
	place := derive(node, pointer)
	if !pointer.nonNil {
		node.Pos = b.fault(&place)
	}
	return place
}

func load(place expr) expr {
	place.reads = true
	return place
}

// loadAt reads through a pointer that cannot be nil.
func (b *builder) loadAt(pointer expr, t reflect.Type) expr {
	pointer.nonNil = true
	return load(b.placeAt(pointer, t))
}

// view reads a value as another type with the same layout.
func (b *builder) view(e expr, t reflect.Type) expr {
	if e = rvalue(e); e.typ == t {
		return e
	}
	return b.placeAt(addressOf(b.hold(e)), t)
}

// box copies a value to the heap and returns its address.
func (b *builder) box(e expr) expr {
	e = rvalue(e)
	p := b.allocate(e.typ)
	b.compute(b.placeAt(p, e.typ), e)
	return p
}
