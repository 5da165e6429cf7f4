package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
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
func (b *builder) directly(m mapType, table, key expr, format string, others ...expr) {
	key = b.simple(b.view(key, m.direct.Key()))
	locked := b.hold(b.flag("Threaded", &b.machine.Threaded))
	b.when(locked, func() { b.runtime("LockMap", b.machine.LockMap, table) })
	b.emit(format, append([]expr{b.view(table, m.direct), key}, others...)...)
	b.when(locked, func() { b.runtime("UnlockMap", b.machine.UnlockMap, table) })
}

func (b *builder) makeMap(v *ssa.MakeMap) expr {
	m, hint := b.mapType(v.Type()), b.integer(0)
	if v.Reserve != nil {
		hint = b.convert(b.use(v.Reserve), intType)
	}
	table := b.runtime("Map.Make "+m.key, m.host.Make, hint)[0]
	table.nonNil = true
	return table
}

func (b *builder) lookup(v *ssa.Lookup) expr {
	m, table, key := b.mapType(v.X.Type()), b.hold(b.use(v.X)), b.use(v.Index)
	var elem, ok expr
	switch {
	case m.direct == nil:
		found := b.runtime("Map.Lookup "+m.key, m.host.Lookup, table, b.box(key))
		elem, ok = b.hold(b.loadAt(found[0], m.elem)), found[1]
	case v.CommaOk:
		elem, ok = b.newVar(m.elem), b.newVar(boolType)
		b.compute(elem, b.zero(m.elem)) // yaegi leaves it alone if the key is missing
		b.directly(m, table, key, "%[3]v, %[4]v = %[1]v[%[2]v]", elem, ok)
	default:
		elem = b.newVar(m.elem)
		b.directly(m, table, key, "%[3]v = %[1]v[%[2]v]", elem)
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
			len(*old.Referrers())+len(*change.Referrers()) == 2 && (change.Op == token.ADD || change.Op == token.SUB) &&
			b.mapType(old.X.Type()).direct != nil {
			b.inPlace[old], b.inPlace[change] = true, true
		}
	}
}

func (b *builder) mapUpdate(v *ssa.MapUpdate) {
	m, op, value := b.mapType(v.Map.Type()), "", v.Value
	if change, ok := value.(*ssa.BinOp); ok && b.inPlace[change] {
		op, value = change.Op.String(), change.Y
	}
	table, operands := b.hold(b.use(v.Map)), b.useAll(v.Key, value)
	if m.direct == nil {
		b.runtime("Map.Store "+m.key, m.host.Store, table, b.box(operands[0]), b.box(operands[1]))
		return
	}
	if !table.nonNil {
		b.when(compare(table, "==", b.null()), func() { b.runtime("PanicNilMap", rt.PanicNilMap) })
	}
	b.directly(m, table, operands[0], "%v[%v] "+op+"= %v", b.simple(b.view(operands[1], m.elem)))
}

func (b *builder) mapDelete(from, key ssa.Value) {
	m, table := b.mapType(from.Type()), b.hold(b.use(from))
	if m.direct == nil {
		b.runtime("Map.Delete "+m.key, m.host.Delete, table, b.box(b.use(key)))
	} else {
		b.directly(m, table, b.use(key), "delete(%v, %v)")
	}
}

// beginRange returns the state of a range loop: a map's iterator, or a string and an offset.
func (b *builder) beginRange(v *ssa.Range) expr {
	x := b.hold(b.use(v.X))
	if x.typ.Kind() == reflect.String {
		return tuple(x, b.hold(b.integer(0)))
	}
	return b.runtime("Range", rt.Range, x)[0]
}

func (b *builder) next(v *ssa.Next) expr {
	state := b.values[v.Iter]
	if v.IsString {
		return b.nextRune(state.parts[0], state.parts[1])
	}
	t := v.Iter.(*ssa.Range).X.Type()
	m := b.mapType(t)
	step := b.runtime("Map.Next "+m.key, m.host.Next, state)
	key := b.loadAt(step[0], b.eraser.Type(t.Underlying().(*types.Map).Key()))
	return tuple(compare(step[0], "!=", b.null()), key, b.loadAt(step[1], m.elem))
}

func (b *builder) nextRune(s, offset expr) expr {
	runeType := reflect.TypeFor[rune]()
	ok, at, r := b.hold(compare(offset, "<", length(s))), b.newVar(intType), b.newVar(runeType)
	b.when(ok, func() {
		b.compute(at, offset)
		b.compute(r, b.convert(derive(reflect.TypeFor[byte](), primary, "%v[%v]", s, at), runeType))
		b.emit("%v = %v + %v", offset, at, b.integer(1))
		b.when(compare(r, ">=", b.number(utf8.RuneSelf, runeType)), func() {
			decoded := b.runtime("DecodeRune", utf8.DecodeRuneInString, derive(s.typ, primary, "%v[%v:]", s, at))
			b.compute(r, decoded[0])
			b.emit("%v = %v + %v", offset, at, decoded[1])
		})
	})
	return tuple(ok, at, r)
}
