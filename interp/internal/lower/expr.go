package lower

import (
	"fmt"
	"go/token"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// expr is an expression that has not been evaluated yet.
type expr struct {
	text  string
	typ   reflect.Type
	shape shape
	// constant is the value of a constant.
	constant reflect.Value
	// pointee is set for a pointer known as the place it points to; text is then unused.
	pointee *expr
	// via, for a place behind a pointer, is that pointer with its type.
	via string
	// address, if set, is how to spell the pointer to this place.
	address string
	nonNil  bool
	parts   []expr // of a tuple

	effects
	// peek evaluates the expression in a frame that has panicked. Only paths from a variable have one.
	peek func(form.Frame) reflect.Value
}

type shape int

const (
	operation shape = iota // needs parentheses as an operand
	primary
	variable
	constant
)

// effects is what ties an expression to its place in the order of evaluation.
type effects struct {
	vars   []int       // that it reads
	reads  bool        // memory, which a store or a call can change
	loads  []token.Pos // where the user's code reads memory
	faults []token.Pos
	bounds []func(form.Frame)
	size   int // operations
}

func combine(operands ...expr) effects {
	e := effects{size: 1}
	for _, o := range operands {
		e.vars = append(e.vars, o.vars...)
		e.reads = e.reads || o.reads
		e.loads = append(e.loads, o.loads...)
		e.faults = append(e.faults, o.faults...)
		e.bounds = append(e.bounds, o.bounds...)
		e.size += o.size
	}
	return e
}

// timeless reports whether an expression means the same wherever it is evaluated.
func (e effects) timeless() bool { return !e.reads && len(e.faults) == 0 }

// String gives the text in a form that is safe as an operand.
func (e expr) String() string {
	if e.shape == operation {
		return "(" + e.text + ")"
	}
	return e.text
}

// derive makes an expression from a format whose verbs take the operands.
func derive(typ reflect.Type, s shape, format string, operands ...expr) expr {
	args := make([]any, len(operands))
	for i, o := range operands {
		args[i] = o
	}
	return expr{text: fmt.Sprintf(format, args...), typ: typ, shape: s, effects: combine(operands...)}
}

// bare lets an operand stand without parentheses, where brackets or commas delimit it.
func bare(e expr) expr {
	e.shape = max(e.shape, primary)
	return e
}

var (
	boolType = reflect.TypeFor[bool]()
	intType  = reflect.TypeFor[int]()
	uintType = reflect.TypeFor[uint]()
)

func (b *builder) symbol(key string, make func() form.Symbol) int {
	i, ok := b.symbols[key]
	if !ok {
		i = len(b.out.Symbols)
		b.symbols[key] = i
		s := make()
		s.Key = key
		b.out.Symbols = append(b.out.Symbols, s)
	}
	return i
}

func symbolText(i int) string { return "$" + strconv.Itoa(i) }

func (b *builder) typeSymbol(t reflect.Type) int {
	return b.symbol("type "+t.String(), func() form.Symbol { return form.Symbol{Type: t} })
}

func (b *builder) typeName(t reflect.Type) string { return symbolText(b.typeSymbol(t)) }

// host names a value of the host, whose type must be an erased one.
func (b *builder) host(key string, v reflect.Value) expr {
	return expr{text: symbolText(b.symbol(key, func() form.Symbol { return form.Symbol{Value: v} })), typ: v.Type(), shape: primary}
}

// flag reads a bool of the host.
func (b *builder) flag(name string, p *bool) expr {
	e := derive(boolType, operation, "*%v", b.host(name, reflect.ValueOf(p)))
	e.reads = true
	return e
}

// literal makes a constant, given the Go source that follows its type.
func (b *builder) literal(v reflect.Value, source string) expr {
	native := b.typeName(v.Type()) + source
	i := b.symbol(v.Type().String()+source, func() form.Symbol { return form.Symbol{Value: v, Native: native} })
	return expr{text: symbolText(i), typ: v.Type(), shape: constant, constant: v, peek: func(form.Frame) reflect.Value { return v }}
}

// number makes a constant of a numeric type.
func (b *builder) number(n int, t reflect.Type) expr { return b.scalar(reflect.ValueOf(n).Convert(t)) }

func (b *builder) integer(n int) expr { return b.number(n, intType) }

func (b *builder) scalar(v reflect.Value) expr {
	switch {
	case v.CanFloat():
		return b.literal(v, fmt.Sprintf("(%x)", v.Float()))
	case v.CanComplex():
		return b.literal(v, fmt.Sprintf("(complex(%x, %x))", real(v.Complex()), imag(v.Complex())))
	}
	return b.literal(v, fmt.Sprintf("(%#v)", v.Interface()))
}

func (b *builder) zero(t reflect.Type) expr {
	switch t.Kind() {
	case reflect.Struct, reflect.Array:
		return b.literal(reflect.Zero(t), "{}")
	case reflect.Slice, reflect.UnsafePointer:
		return b.literal(reflect.Zero(t), "(nil)")
	}
	return b.scalar(reflect.Zero(t))
}

func (b *builder) null() expr { return b.zero(erase.Pointer) }

// newVar adds a variable to the function.
func (b *builder) newVar(t reflect.Type) expr {
	i := len(b.out.Vars)
	b.out.Vars = append(b.out.Vars, t)
	return expr{
		text: form.Var(i), typ: t, shape: variable, effects: effects{vars: []int{i}},
		peek: func(f form.Frame) reflect.Value { return f[i] },
	}
}

// hold evaluates an expression into a variable, unless it is one that cannot change.
func (b *builder) hold(e expr) expr {
	if e = b.rvalue(e); e.shape == variable && !e.reads {
		return e
	}
	v := b.newVar(e.typ)
	v.nonNil = e.nonNil
	b.compute(v, e)
	return v
}

// simple is hold for an operand that may stay a constant.
func (b *builder) simple(e expr) expr {
	if e.shape == constant {
		return e
	}
	return b.hold(e)
}

// unconstant keeps the compilers from folding an operation that Go does at run time.
func (b *builder) unconstant(e expr) expr {
	if e.shape == constant {
		return b.hold(e)
	}
	return e
}

// peekable is hold for an operand that may stay a path.
func (b *builder) peekable(e expr) expr {
	if e.peek == nil {
		return b.hold(e)
	}
	return e
}

// rvalue spells out a pointer that is known as a place.
func (b *builder) rvalue(e expr) expr {
	if e.pointee == nil {
		return e
	}
	address := derive(erase.Pointer, primary, "P(&%v)", bare(*e.pointee))
	if e.pointee.via != "" {
		address.text = "P(" + e.pointee.via + ")"
	} else if e.pointee.address != "" {
		address.text = e.pointee.address
	}
	address.nonNil = true
	return address
}

// addressOf returns the pointer to a place.
func addressOf(place expr) expr {
	return expr{typ: erase.Pointer, pointee: &place, nonNil: true, effects: place.effects}
}

// placeAt returns the place of some type that a pointer points to. Naming it reads nothing.
func (b *builder) placeAt(pointer expr, t reflect.Type) expr {
	if pointer.pointee != nil && pointer.pointee.typ == t {
		return *pointer.pointee
	}
	pointer = b.rvalue(pointer)
	pointerType := b.typeName(reflect.PointerTo(t))
	if t.Kind() == reflect.Array { // yaegi mistakes the element type of the host's pointers to arrays
		pointerType = fmt.Sprintf("(*[%d]%s)", t.Len(), b.typeName(t.Elem()))
	}
	place := derive(t, operation, "*"+pointerType+"(%v)", bare(pointer))
	place.via = place.text[1:]
	if !pointer.nonNil {
		place.faults = append(place.faults, b.pos)
	}
	if pointer.peek != nil {
		place.peek = func(f form.Frame) reflect.Value { return reflect.NewAt(t, pointer.peek(f).UnsafePointer()).Elem() }
	}
	return place
}

// hostPlace is placeAt for an address that is known now.
func (b *builder) hostPlace(key string, address unsafe.Pointer, t reflect.Type) expr {
	pointer := reflect.NewAt(t, address)
	var place expr
	if t.Kind() == reflect.Array {
		untyped := b.host(key, reflect.ValueOf(address))
		untyped.nonNil = true
		place = b.placeAt(untyped, t)
	} else {
		place = derive(t, operation, "*%v", b.host(key, pointer))
	}
	place.via, place.peek = place.text[1:], func(form.Frame) reflect.Value { return pointer.Elem() }
	return place
}

// base spells a struct or an array for a selector or an index, which Go lets a pointer stand for.
func base(e expr) expr {
	if e.via != "" {
		e.text, e.shape = e.via, primary
	}
	return e
}

func load(place expr) expr {
	place.reads = true
	place.shape = min(place.shape, primary)
	return place
}

func field(x expr, i int) expr {
	f := derive(x.typ.Field(i).Type, primary, "%v.F"+strconv.Itoa(i), base(x))
	if x.peek != nil {
		f.peek = func(frame form.Frame) reflect.Value { return x.peek(frame).Field(i) }
	}
	return f
}

// view reads a value as another type with the same layout.
func (b *builder) view(e expr, t reflect.Type) expr {
	if e = b.rvalue(e); e.typ == t {
		return e
	}
	return b.placeAt(b.rvalue(addressOf(b.hold(e))), t)
}

// box copies a value to the heap and returns its address.
func (b *builder) box(e expr) expr {
	e = b.rvalue(e)
	p := b.allocate(e.typ)
	b.compute(b.placeAt(p, e.typ), e)
	return p
}
