package lower

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// largestLocal is the size in bytes above which a variable is kept out of the frame.
const largestLocal = 512

func (b *builder) alloc(v *ssa.Alloc) expr {
	t := b.pointeeOf(v)
	switch {
	case v.Comment == "makeslice":
		return null() // its one user makes the slice
	case isSingleAppended(v):
		return addressOf(b.newVar(t.Elem()))
	case v.Heap || t.Size() > largestLocal || !staysInFrame(v, nil):
		pointer := b.allocate(t)
		b.fillConstants(v, pointer)
		return pointer
	}
	first := initialStore(v)
	if first == nil {
		local := b.newVar(t)
		b.store(local, zero(t))
		return addressOf(local)
	}
	if param, ok := first.Val.(*ssa.Parameter); ok && len(*param.Referrers()) == 1 {
		b.inPlace[first] = true // the parameter's own variable will do
		return addressOf(b.values[param])
	}
	return addressOf(b.newVar(t))
}

// fillConstants stores a literal's constant elements with one statement, since
// a table of data would otherwise take one for each number.
func (b *builder) fillConstants(literal *ssa.Alloc, pointer expr) {
	t := b.pointeeOf(literal)
	if t.Kind() != reflect.Array || t.Len() < 4 || literal.Comment != "slicelit" {
		return
	}
	template := reflect.New(t).Elem()
	for _, user := range *literal.Referrers() {
		element, ok := user.(*ssa.IndexAddr)
		if !ok || len(*element.Referrers()) != 1 {
			continue
		}
		store, ok := (*element.Referrers())[0].(*ssa.Store)
		if !ok {
			continue
		}
		if c, ok := store.Val.(*ssa.Const); ok && c.Value != nil && t.Elem() != erase.Pointer {
			template.Index(int(element.Index.(*ssa.Const).Int64())).Set(constantValue(c, t.Elem()))
			b.inPlace[element], b.inPlace[store] = true, true
		}
	}
	if !template.IsZero() {
		key := fmt.Sprintf("literal %x", sha256.Sum256(fmt.Appendf(nil, "%#v", template)))
		b.compute(b.placeAt(pointer, t), b.placeAt(hostPointer(key, template.Addr().UnsafePointer()), t))
	}
}

func (b *builder) allocate(t reflect.Type) expr {
	if t.Size() >= rt.LargeAllocation {
		b.runtime("Reserve", b.machine.Reserve, literal(reflect.ValueOf(float64(t.Size()))), literal(reflect.ValueOf("the value")))
	}
	return b.hold(expr{node: &form.New{T: t}, typ: erase.Pointer, nonNil: true})
}

// staysInFrame reports whether a variable needs no pointer that outlives a
// block, so that a change of tier can copy it. within is the block to which an
// indexed address is confined.
func staysInFrame(address ssa.Value, within *ssa.BasicBlock) bool {
	for _, user := range *address.Referrers() {
		ok := within == nil || user.Block() == within
		switch user := user.(type) {
		case *ssa.UnOp:
		case *ssa.Store:
			ok = ok && user.Val != address
		case *ssa.FieldAddr:
			ok = ok && staysInFrame(user, within)
		case *ssa.IndexAddr:
			ok = ok && staysInFrame(user, user.Block())
		default:
			ok = false
		}
		if !ok {
			return false
		}
	}
	return true
}

// initialStore returns the next instruction if it stores the whole of a new variable.
func initialStore(v *ssa.Alloc) *ssa.Store {
	const farthest = 64 // parameters come first, and a long block must not take quadratic time
	instrs := v.Block().Instrs
	if i := slices.Index(instrs[:min(len(instrs), farthest)], ssa.Instruction(v)); i >= 0 {
		if store, ok := instrs[i+1].(*ssa.Store); ok && store.Addr == v {
			return store
		}
	}
	return nil
}

// isSingleAppended recognises the array that go/ssa makes for append(s, x), which then needs only x.
func isSingleAppended(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	if !ok || alloc.Comment != "varargs" || arrayOf(alloc).Len() != 1 {
		return false
	}
	for _, user := range *alloc.Referrers() {
		if slice, ok := user.(*ssa.Slice); ok && len(*slice.Referrers()) == 1 {
			call, ok := (*slice.Referrers())[0].(*ssa.Call)
			return ok && isBuiltin(&call.Call, "append")
		}
	}
	return false
}

func arrayOf(pointer ssa.Value) *types.Array {
	if p, ok := pointer.Type().Underlying().(*types.Pointer); ok {
		return p.Elem().Underlying().(*types.Array)
	}
	return nil
}

// place returns what a pointer value points to.
func (b *builder) place(pointer ssa.Value) expr {
	return b.placeAt(b.operand(pointer), b.pointeeOf(pointer))
}

func (b *builder) loadThrough(pointer ssa.Value) expr {
	g, _ := pointer.(*ssa.Global)
	if cache, ok := b.cached[g]; ok {
		return cache
	}
	return load(b.place(pointer))
}

func (b *builder) storeThrough(pointer ssa.Value, value expr) {
	g, _ := pointer.(*ssa.Global)
	if cache, ok := b.cached[g]; ok {
		b.store(cache, value)
		value = cache
	}
	b.store(b.place(pointer), value)
}

// isBlankField reports whether an address lies in a field named _.
func isBlankField(address ssa.Value) bool {
	switch v := address.(type) {
	case *ssa.FieldAddr:
		owner := v.X.Type().Underlying().(*types.Pointer).Elem().Underlying().(*types.Struct)
		return owner.Field(v.Field).Name() == "_" || isBlankField(v.X)
	case *ssa.IndexAddr:
		return isBlankField(v.X)
	}
	return false
}

func (b *builder) fieldAddress(v *ssa.FieldAddr) expr {
	owner := v.X.Type().Underlying().(*types.Pointer).Elem()
	return addressOf(field(b.place(v.X), b.eraser.Field(owner, v.Field)))
}

func (b *builder) checkedPointer(pointer expr) expr {
	pointer = b.hold(pointer)
	if !pointer.nonNil {
		b.when(operate(pointer, token.EQL, null()), func() { b.panics("PanicNil", rt.PanicNil) })
	}
	return pointer
}
