package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// mapType is how lowered code reaches one type of map.
type mapType struct {
	key  string
	host rt.Map
	// direct is an erased map type that hashes as the true one does, or nil.
	// Reflection and the compiler hash other keys differently, so those maps
	// leave every operation to the host.
	direct reflect.Type
	elem   reflect.Type
}

func (b *builder) mapType(t types.Type) mapType {
	u := t.Underlying().(*types.Map)
	m := mapType{key: b.scope.Key(u), elem: b.eraser.Type(u.Elem())}
	if key := b.directKey(u.Key()); key != nil {
		m.direct = reflect.MapOf(key, m.elem)
		m.host = b.machine.Map(m.direct)
	} else {
		m.host = b.machine.Map(b.types.Type(u))
	}
	return m
}

func (b *builder) directKey(key types.Type) reflect.Type {
	erased := b.eraser.Type(key)
	if erased.Kind() != reflect.Struct && erased.Kind() != reflect.Array {
		return erased
	}
	if erased.Size() == 0 || abi.HasPointers(erased) || !abi.IsRegular(b.types.Type(key)) {
		return nil
	}
	unit := map[int]reflect.Type{1: reflect.TypeFor[uint8](), 2: reflect.TypeFor[uint16](), 4: reflect.TypeFor[uint32](), 8: reflect.TypeFor[uint64]()}
	return reflect.ArrayOf(int(erased.Size())/erased.Align(), unit[erased.Align()])
}

// directly emits one statement on a map and a key, under the map's lock while
// other goroutines are alive. The statement cannot panic.
func (b *builder) directly(m mapType, table, key expr, statement func(table, key form.Expr) form.Stmt) {
	key = b.simple(b.view(key, m.direct.Key()))
	s := statement(b.view(table, m.direct).node, key.node)
	b.when(b.flag("Threaded", &b.machine.Threaded), func() {
		b.runtime("LockMap", b.machine.LockMap, table)
		b.add(s)
		b.runtime("UnlockMap", b.machine.UnlockMap, table)
	}).Else = []form.Stmt{s}
}

func (b *builder) unlock(table, locked expr) {
	b.when(locked, func() { b.runtime("UnlockMap", b.machine.UnlockMap, table) })
}

func (b *builder) makeMap(v *ssa.MakeMap) expr {
	m, hint := b.mapType(v.Type()), integer(0)
	if v.Reserve != nil {
		hint = b.convert(b.use(v.Reserve), intType)
	}
	table := b.runtime("Map.Make "+m.key, m.host.Make, hint)[0]
	table.nonNil = true
	return table
}

func (b *builder) lookup(v *ssa.Lookup) expr {
	m, table, key := b.mapType(v.X.Type()), b.hold(b.use(v.X)), b.use(v.Index)
	elem, ok := b.newVar(m.elem), b.newVar(boolType)
	if m.direct == nil {
		found := b.runtime("Map.Find "+m.key, m.host.Find, table, b.lend(key))
		b.compute(elem, zero(m.elem))
		b.compute(ok, operate(found[0], token.NEQ, null()))
		b.when(ok, func() { b.compute(elem, b.loadAt(found[0], m.elem)) })
		b.unlock(table, found[1])
	} else {
		b.directly(m, table, key, func(table, key form.Expr) form.Stmt {
			s := &form.MapLoad{Map: table, Key: key, Elem: elem.variable()}
			if v.CommaOk {
				s.OK = new(ok.variable())
			}
			return s
		})
	}
	if v.CommaOk {
		return tuple(elem, ok)
	}
	return elem
}

// findInPlace marks the lookup and the operation of each m[k] += x in a block.
// They are left to the store, which then finds the element once.
func (b *builder) findInPlace(block *ssa.BasicBlock) {
	for i := 2; i < len(block.Instrs); i++ {
		old, isLookup := block.Instrs[i-2].(*ssa.Lookup)
		change, isBinary := block.Instrs[i-1].(*ssa.BinOp)
		store, isStore := block.Instrs[i].(*ssa.MapUpdate)
		if isLookup && isBinary && isStore && old.X == store.Map && old.Index == store.Key && change.X == old && store.Value == change &&
			len(*old.Referrers())+len(*change.Referrers()) == 2 && (change.Op == token.ADD || change.Op == token.SUB) {
			b.inPlace[old], b.inPlace[change] = true, true
		}
	}
}

func (b *builder) mapUpdate(v *ssa.MapUpdate) {
	m, op, value := b.mapType(v.Map.Type()), token.ASSIGN, v.Value
	change, _ := value.(*ssa.BinOp)
	if b.inPlace[change] {
		op, value = change.Op+token.ADD_ASSIGN-token.ADD, change.Y
	}
	table, key := b.hold(b.use(v.Map)), b.use(v.Key)
	if !key.isVariable() {
		key = b.simple(key)
	}
	elem := b.simple(b.view(b.use(value), m.elem))
	if !table.nonNil {
		b.when(operate(table, token.EQL, null()), func() { b.panics("PanicNilMap", rt.PanicNilMap) })
	}
	if m.direct != nil {
		b.directly(m, table, key, func(table, key form.Expr) form.Stmt {
			return &form.MapStore{Map: table, Key: key, Elem: elem.node, Op: op}
		})
		return
	}
	found := b.runtime("Map.Insert "+m.key, m.host.Insert, table, b.lendToCopy(key))
	place := b.loadAt(found[0], m.elem)
	if op != token.ASSIGN {
		elem = operate(place, change.Op, elem)
	}
	b.store(place, elem)
	b.unlock(table, found[1])
}

func (b *builder) mapDelete(from, key ssa.Value) {
	m, table := b.mapType(from.Type()), b.hold(b.use(from))
	if m.direct == nil {
		b.runtime("Map.Delete "+m.key, m.host.Delete, table, b.lend(b.use(key)))
	} else {
		b.directly(m, table, b.use(key), func(table, key form.Expr) form.Stmt { return &form.MapDelete{Map: table, Key: key} })
	}
}

// beginRange returns the state of a range loop: a map's iterator, or a string and an offset.
func (b *builder) beginRange(v *ssa.Range) expr {
	x := b.hold(b.use(v.X))
	if x.typ.Kind() == reflect.String {
		return tuple(x, b.hold(integer(0)))
	}
	return b.runtime("Range", rt.Range, x)[0]
}

func (b *builder) next(v *ssa.Next) expr {
	state := b.values[v.Iter]
	if v.IsString {
		return b.nextRune(v.Block(), state.parts[0], state.parts[1])
	}
	t := v.Iter.(*ssa.Range).X.Type()
	m := b.mapType(t)
	step := b.runtime("Map.Next "+m.key, m.host.Next, state)
	key := b.loadAt(step[0], b.eraser.Type(t.Underlying().(*types.Map).Key()))
	return tuple(operate(step[0], token.NEQ, null()), key, b.loadAt(step[1], m.elem))
}

// nextRune decodes on the way into the loop's body, so that the head has only a comparison.
func (b *builder) nextRune(head *ssa.BasicBlock, s, offset expr) expr {
	runeType := reflect.TypeFor[rune]()
	at, r := b.newVar(intType), b.newVar(runeType)
	b.intoLoop[head] = func() {
		b.compute(at, offset)
		b.compute(r, b.convert(derive(&form.Index{X: s.node, At: at.node}, s, at), runeType))
		b.compute(offset, operate(at, token.ADD, integer(1)))
		b.when(operate(r, token.GEQ, number(utf8.RuneSelf, runeType)), func() {
			decoded := b.runtime("DecodeRune", utf8.DecodeRuneInString, derive(&form.Slice{X: s.node, Bounds: [3]form.Expr{at.node}}, s, at))
			b.compute(r, decoded[0])
			b.compute(offset, operate(at, token.ADD, decoded[1]))
		})
	}
	return tuple(operate(offset, token.LSS, length(s)), at, r)
}
