package lower

import (
	goconstant "go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// builder lowers one function.
//
// An interpreter does in one step what three-address code spreads over several,
// so a value with one use waits as an expression and is folded into that use, unless
// a statement comes between that could change it or must not precede its panic.
type builder struct {
	*Program
	out     *form.Func
	body    []form.Stmt // of the block or the branch being lowered
	blocks  map[*ssa.BasicBlock]*form.Block
	values  map[ssa.Value]expr
	waiting []ssa.Value
	pos     token.Pos // of the instruction being lowered
	// statement holds the user's call that is being lowered, and is otherwise zero.
	statement  span
	statements map[token.Pos]span

	results []expr
	defers  expr
	cached  map[*ssa.Global]expr
	// inPlace holds the instructions that another has taken care of.
	inPlace map[ssa.Instruction]bool
	// intoLoop holds what the head of a range loop has left for the edge to its body.
	intoLoop map[*ssa.BasicBlock]func()
}

func (p *Program) newBuilder(out *form.Func) *builder {
	return &builder{
		Program: p, out: out, blocks: map[*ssa.BasicBlock]*form.Block{}, values: map[ssa.Value]expr{},
		inPlace: map[ssa.Instruction]bool{}, intoLoop: map[*ssa.BasicBlock]func(){},
	}
}

func (b *builder) typeOf(v ssa.Value) reflect.Type { return b.eraser.Type(v.Type()) }

// pointeeOf erases the type that a pointer value points to.
func (b *builder) pointeeOf(v ssa.Value) reflect.Type {
	return b.eraser.Type(v.Type().Underlying().(*types.Pointer).Elem())
}

// define gives an instruction its value.
func (b *builder) define(v ssa.Value, e expr) {
	const largest = 24 // operations in one expression
	users := *v.Referrers()
	switch {
	case e.parts != nil, e.timeless() && (e.isVariable() || e.isConstant() || e.pointee != nil && e.size < largest):
	case len(users) == 0 && len(e.faults) == 0:
	case len(users) == 1 && e.size < largest && foldsInto(v, users[0]):
		b.waiting = append(b.waiting, v)
	default:
		e = b.hold(e)
	}
	b.values[v] = e
}

func foldsInto(v ssa.Value, user ssa.Instruction) bool {
	block := v.(ssa.Instruction).Block()
	if phi, ok := user.(*ssa.Phi); ok {
		return len(block.Succs) == 1 && block.Succs[0] == phi.Block() && phi.Edges[slices.Index(phi.Block().Preds, block)] == v
	}
	return user.Block() == block
}

// operand returns a value for its use, with a pointer possibly still known as a place.
func (b *builder) operand(v ssa.Value) expr {
	switch v := v.(type) {
	case *ssa.Const:
		return b.constant(v)
	case *ssa.Global:
		return addressOf(b.global(v))
	case *ssa.Function:
		return b.functionValue(v)
	}
	e := b.values[v]
	if i := slices.Index(b.waiting, v); i >= 0 {
		b.waiting = slices.Delete(b.waiting, i, i+1)
		// A statement has one line to blame for a panic.
		if len(e.faults) > 0 && b.line(e.faults[0]) != b.line(b.pos) {
			e = b.hold(e)
		}
	}
	return e
}

func (b *builder) line(pos token.Pos) int { return b.fset.PositionFor(pos, false).Line }

// use returns a value for its use.
func (b *builder) use(v ssa.Value) expr { return b.view(b.operand(v), b.typeOf(v)) }

// useAll returns several values, each of which later statements can repeat.
func (b *builder) useAll(values ...ssa.Value) []expr {
	list := make([]expr, len(values))
	for i, v := range values {
		list[i] = b.simple(b.use(v))
	}
	return list
}

func (b *builder) constant(c *ssa.Const) expr {
	t := b.typeOf(c)
	switch {
	case c.Value == nil:
		return zero(t)
	case t == erase.Pointer: // unsafe.Pointer(uintptr(n))
		return b.convert(literal(reflect.ValueOf(uintptr(c.Uint64()))), t)
	}
	return literal(constantValue(c, t))
}

func constantValue(c *ssa.Const, t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	switch {
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case t.Kind() == reflect.Float32:
		f, _ := goconstant.Float32Val(goconstant.ToFloat(c.Value))
		v.SetFloat(float64(f) + 0) // a constant is never a negative zero
	case v.CanFloat():
		v.SetFloat(c.Float64() + 0)
	case v.CanComplex():
		v.SetComplex(c.Complex128())
	case t.Kind() == reflect.Bool:
		v.SetBool(goconstant.BoolVal(c.Value))
	default:
		v.SetString(goconstant.StringVal(c.Value))
	}
	return v
}

func (b *builder) global(g *ssa.Global) expr {
	t := b.pointeeOf(g)
	if v := b.variableOf(g); v != nil {
		return b.placeAt(hostPointer("var "+strconv.Itoa(v.ID), b.storage(v)), t)
	}
	if pointer, ok := b.library.Var(g.Object().(*types.Var)); ok {
		return b.placeAt(hostPointer("var "+g.String(), pointer.UnsafePointer()), t)
	}
	if g.Name() == "_" {
		return b.newVar(t)
	}
	panic("the kernel lacks the variable " + g.String())
}

func (b *builder) slotFunc(fn *ssa.Function) *form.SlotFunc {
	slot := b.slotOf(fn)
	key := "func " + fn.String() + b.scope.Key(fn.Signature) + b.typeArgsKey(fn)
	if b.anonymous[fn] == nil {
		key = "func " + b.functionKey(fn)
	}
	return &form.SlotFunc{Key: key, Slot: slot}
}

func (b *builder) functionValue(fn *ssa.Function) expr {
	if code, ok := b.compiledFunc(fn); ok {
		return derive(&form.HostFunc{Key: "code of " + b.functionKey(fn), Pointer: abi.FuncPointer(code)})
	}
	return load(derive(b.slotFunc(fn)))
}

// settle evaluates the waiting values that must come before the next statement.
func (b *builder) settle(must func(ssa.Value, effects) bool) {
	waiting := b.waiting
	b.waiting = nil
	for _, v := range waiting {
		if e := b.values[v]; must(v, e.effects) {
			b.values[v] = b.hold(e)
		} else {
			b.waiting = append(b.waiting, v)
		}
	}
}

func (b *builder) settleForEffect() {
	b.settle(func(v ssa.Value, e effects) bool { return !e.timeless() && !b.followsCall(v) })
}

func (b *builder) add(s form.Stmt) { b.body = append(b.body, s) }

// emit appends a statement that can change memory or jump.
func (b *builder) emit(s form.Stmt) {
	b.settleForEffect()
	b.add(s)
}

// compute assigns to a place that no waiting value reads.
func (b *builder) compute(place, value expr) {
	value = b.view(value, place.typ)
	if len(value.faults) > 0 {
		b.settle(func(v ssa.Value, e effects) bool { return len(e.faults) > 0 && !b.followsCall(v) })
	}
	b.add(&form.Assign{To: place.node, From: value.node})
}

// store assigns to any place.
func (b *builder) store(place, value expr) {
	value = b.view(value, place.typ)
	b.settleForEffect()
	b.compute(place, value)
}

// nested returns the statements that lower adds.
func (b *builder) nested(lower func()) []form.Stmt {
	outer := b.body
	b.body = nil
	lower()
	inner := b.body
	b.body = outer
	return inner
}

// when emits the statements of then under a condition.
func (b *builder) when(condition expr, then func()) *form.If {
	s := &form.If{Cond: condition.node}
	b.emit(s)
	s.Then = b.nested(then)
	return s
}

// panics calls a function of the host that does not return.
func (b *builder) panics(key string, fn any, args ...expr) {
	b.runtime(key, fn, args...)
	b.add(&form.Unreachable{})
}
