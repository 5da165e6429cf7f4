package form

import (
	"go/token"
	"reflect"
	"slices"
	"unsafe"
)

// Expr is one of the expressions below, which mean what their namesakes in Go
// do. A place is a Var or a Deref, an Index of a slice, or a Field or an Index
// of a place. A Pos is where the operation can panic, and is zero if it cannot.
//
// No operation has constants alone for its operands, or a constant that the Go
// compiler would refuse there.
type Expr interface {
	Type() reflect.Type
	// Operands returns the expression's parts, in the order of their evaluation.
	Operands() []Expr
}

type (
	// Var is a variable of the function.
	Var struct {
		Index int // in Func.Vars
		T     reflect.Type
	}

	// Const is a number, a string, a bool, or the zero value of any type.
	Const struct{ Value reflect.Value }

	// Address points to something of the host's, such as a variable of the session.
	Address struct {
		// Key names it. Equal keys in one session mean the same thing.
		Key     string
		Pointer unsafe.Pointer
		// Methods is set for a method table, to the slots that a call through it can reach.
		Methods []*Slot
	}

	// HostFunc is a function that is compiled into the host.
	HostFunc struct {
		Key     string
		Pointer unsafe.Pointer
		// Name, if set, is a builtin or a function of math or math/bits that does the same.
		Name string
	}

	// SlotFunc is the function that a slot holds at the time.
	SlotFunc struct {
		Key  string
		Slot *Slot
	}

	// Deref is the place of type T that a pointer points to.
	Deref struct {
		Pointer Expr
		T       reflect.Type
		Pos     token.Pos
	}

	// AddressOf points to a place.
	AddressOf struct {
		Place Expr
		// Lent marks the argument of a call that does not keep it.
		Lent bool
		// Copied says that the call does keep a copy of the value, and so whatever that points to.
		Copied bool
	}

	// Field selects from a struct.
	Field struct {
		X     Expr
		Index int
	}

	// Index selects from a string, a slice or an array.
	Index struct {
		X, At Expr
		Pos   token.Pos
	}

	// Slice slices a string, a slice, or a place that is an array.
	Slice struct {
		X      Expr
		Bounds [3]Expr // low, high and max, of which any can be nil
		Pos    token.Pos
	}

	// Unary is -X, ^X or !X.
	Unary struct {
		Op token.Token
		X  Expr
	}

	// Binary is any operator but && and ||. The count of a shift is not negative.
	Binary struct {
		Op   token.Token
		X, Y Expr
		Pos  token.Pos
	}

	// Convert converts between numbers, pointers, strings and slices.
	Convert struct {
		X Expr
		T reflect.Type
	}

	// Len is the length of a string, a slice or a map, or else a slice's capacity.
	Len struct {
		X   Expr
		Cap bool
	}

	// New allocates a zero value.
	New struct{ T reflect.Type }

	// Make allocates a slice, whose length and capacity have been checked.
	Make struct {
		T        reflect.Type
		Len, Cap Expr
	}

	// Append adds one element or, with Spread, those of a slice or a string.
	Append struct {
		To, Added Expr
		Spread    bool
	}

	// Copy copies from a slice or a string, and gives the count.
	Copy struct{ To, From Expr }
)

var (
	pointerType = reflect.TypeFor[unsafe.Pointer]()
	intType     = reflect.TypeFor[int]()
)

func (e Var) Type() reflect.Type      { return e.T }
func (e *Const) Type() reflect.Type   { return e.Value.Type() }
func (*Address) Type() reflect.Type   { return pointerType }
func (*HostFunc) Type() reflect.Type  { return pointerType }
func (*SlotFunc) Type() reflect.Type  { return pointerType }
func (e *Deref) Type() reflect.Type   { return e.T }
func (*AddressOf) Type() reflect.Type { return pointerType }
func (e *Field) Type() reflect.Type   { return e.X.Type().Field(e.Index).Type }
func (e *Unary) Type() reflect.Type   { return e.X.Type() }
func (e *Convert) Type() reflect.Type { return e.T }
func (*Len) Type() reflect.Type       { return intType }
func (*New) Type() reflect.Type       { return pointerType }
func (e *Make) Type() reflect.Type    { return e.T }
func (e *Append) Type() reflect.Type  { return e.To.Type() }
func (*Copy) Type() reflect.Type      { return intType }

func (e *Index) Type() reflect.Type {
	if t := e.X.Type(); t.Kind() != reflect.String {
		return t.Elem()
	}
	return reflect.TypeFor[byte]()
}

func (e *Slice) Type() reflect.Type {
	t := e.X.Type()
	if t.Kind() == reflect.Array {
		return reflect.SliceOf(t.Elem())
	}
	return t
}

func (e *Binary) Type() reflect.Type {
	if e.Compares() {
		return reflect.TypeFor[bool]()
	}
	return e.X.Type()
}

// Compares reports whether the operator is a comparison.
func (e *Binary) Compares() bool { return e.Op.Precedence() == token.EQL.Precedence() }

// Offset returns the distance in bytes from the struct to the field.
func (e *Field) Offset() int { return int(e.X.Type().Field(e.Index).Offset) }

func (Var) Operands() []Expr          { return nil }
func (*Const) Operands() []Expr       { return nil }
func (*Address) Operands() []Expr     { return nil }
func (*HostFunc) Operands() []Expr    { return nil }
func (*SlotFunc) Operands() []Expr    { return nil }
func (e *Deref) Operands() []Expr     { return []Expr{e.Pointer} }
func (e *AddressOf) Operands() []Expr { return []Expr{e.Place} }
func (e *Field) Operands() []Expr     { return []Expr{e.X} }
func (e *Index) Operands() []Expr     { return []Expr{e.X, e.At} }
func (e *Unary) Operands() []Expr     { return []Expr{e.X} }
func (e *Binary) Operands() []Expr    { return []Expr{e.X, e.Y} }
func (e *Convert) Operands() []Expr   { return []Expr{e.X} }
func (e *Len) Operands() []Expr       { return []Expr{e.X} }
func (*New) Operands() []Expr         { return nil }
func (e *Make) Operands() []Expr      { return []Expr{e.Len, e.Cap} }
func (e *Append) Operands() []Expr    { return []Expr{e.To, e.Added} }
func (e *Copy) Operands() []Expr      { return []Expr{e.To, e.From} }

func (e *Slice) Operands() []Expr {
	return slices.DeleteFunc(append([]Expr{e.X}, e.Bounds[:]...), func(bound Expr) bool { return bound == nil })
}
