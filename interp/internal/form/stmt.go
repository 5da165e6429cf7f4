package form

import (
	"go/token"
	"reflect"
)

// Stmt is one of the statements below.
type Stmt interface {
	// Operands returns the statement's expressions, in the order of their evaluation.
	Operands() []Expr
}

type (
	// Assign stores a value in a place.
	Assign struct{ To, From Expr }

	// If runs one of two lists.
	If struct {
		Cond       Expr
		Then, Else []Stmt
	}

	// Goto jumps. One that goes backwards leads to a Loop.
	Goto struct{ To *Block }

	// Return ends the call. The results are in their variables.
	Return struct{}

	// Unreachable follows a call that never returns.
	Unreachable struct{}

	// Loop is the first statement of a block that heads a loop. It is where the
	// loop notices an interrupt, or changes tier.
	Loop struct {
		Block *Block
		Inner bool // within another loop
		Pos   token.Pos
	}

	// Call calls a HostFunc, a SlotFunc, or the function value in a Var.
	Call struct {
		Func      Expr
		Signature reflect.Type
		Args      []Expr
		Results   []Var
		Pos       token.Pos
		// Inline, if set, does the same, and is quicker in compiled code.
		Inline []Stmt
	}

	// Close makes a function value, which passes Env to Func as its first parameter.
	Close struct {
		To   Var
		Func *Func
		Env  Expr
	}

	// MapLoad is Elem, OK = Map[Key]. Like the two below, it is for a Map whose type
	// is a map's, and a key that cannot make it panic.
	MapLoad struct {
		Map, Key Expr
		Elem     Var
		OK       *Var // may be nil
	}

	// MapStore is Map[Key] Op Elem, where Op is =, += or -= and the map is not nil.
	MapStore struct {
		Map, Key, Elem Expr
		Op             token.Token
	}

	// MapDelete is delete(Map, Key).
	MapDelete struct{ Map, Key Expr }
)

func (s *Assign) Operands() []Expr    { return []Expr{s.From, s.To} }
func (s *If) Operands() []Expr        { return []Expr{s.Cond} }
func (*Goto) Operands() []Expr        { return nil }
func (*Return) Operands() []Expr      { return nil }
func (*Unreachable) Operands() []Expr { return nil }
func (*Loop) Operands() []Expr        { return nil }
func (s *Call) Operands() []Expr      { return append([]Expr{s.Func}, s.Args...) }
func (s *Close) Operands() []Expr     { return []Expr{s.Env} }
func (s *MapLoad) Operands() []Expr   { return []Expr{s.Map, s.Key} }
func (s *MapStore) Operands() []Expr  { return []Expr{s.Map, s.Key, s.Elem} }
func (s *MapDelete) Operands() []Expr { return []Expr{s.Map, s.Key} }
