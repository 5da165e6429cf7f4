package portable

import (
	"go/token"
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// sequence reads a slice or a string, without the capacity.
func (f *frame) sequence(offset int) abi.Slice {
	return abi.Slice{Data: *f.pointer(offset), Len: *f.int(offset + word)}
}

func (t *translator) slice(to int, e *form.Slice) {
	kind, size := e.X.Type().Kind(), 1
	var data, length, room int
	switch kind {
	case reflect.Array:
		data, length = t.pointerTo(t.place(e.X)), t.number(uint64(e.X.Type().Len()))
		room, size = length, int(e.X.Type().Elem().Size())
	case reflect.Slice:
		data = t.operand(e.X)
		length, room, size = data+word, data+2*word, int(e.X.Type().Elem().Size())
	default:
		data = t.operand(e.X)
		length, room = data+word, data+word
	}
	bounds, count := [3]int{t.number(0), length, room}, 2
	for i, bound := range e.Bounds {
		if bound != nil {
			bounds[i], count = t.wide(bound), max(count, i+1)
		}
	}
	t.host(func(f *frame) {
		low, high, limit := *f.int(bounds[0]), *f.int(bounds[1]), *f.int(bounds[2])
		if uint(limit) > *f.uint(room) || uint(high) > uint(limit) || uint(low) > uint(high) {
			rt.CheckSlice(kind, *f.int(room), []int{low, high, limit}[:count])
		}
		first := *f.pointer(data)
		if low < limit { // a pointer must not pass the end of its array
			first = unsafe.Add(first, low*size)
		}
		if *f.pointer(to), *f.int(to + word) = first, high-low; kind != reflect.String {
			*f.int(to + 2*word) = limit - low
		}
	})
}

func (t *translator) append(to int, e *form.Append) {
	typ := e.To.Type().Elem()
	elem, size, old, added := abi.LayoutOf(typ), int(typ.Size()), t.operand(e.To), t.operand(e.Added)
	if e.Spread {
		t.host(func(f *frame) {
			before, rest := *f.slice(old), f.sequence(added)
			s := elem.Extend(before, rest.Len)
			if *f.slice(to) = s; rest.Len > 0 {
				elem.Copy(abi.Slice{Data: unsafe.Add(s.Data, before.Len*size), Len: rest.Len}, rest)
			}
		})
		return
	}
	if shapeOf(typ) == scalar {
		t.checked(instr{op: opExtendWithWord, a: to, b: old, c: added}, func(f *frame) {
			s := elem.Extend(*f.slice(old), 1)
			*f.slice(to), *(*int)(unsafe.Add(s.Data, (s.Len-1)*word)) = s, *f.int(added)
		})
		return
	}
	last := t.temporary(pointerType)
	t.checked(instr{op: opExtend, a: to, b: old, c: last, d: size}, func(f *frame) {
		s := elem.Extend(*f.slice(old), 1)
		*f.slice(to), *f.pointer(last) = s, unsafe.Add(s.Data, (s.Len-1)*size)
	})
	t.store(pointedBy(last), added, typ)
}

func (t *translator) mapLoad(s *form.MapLoad) {
	typ, table, key := abi.QuickMapTypeOf(s.Map.Type()), t.operand(s.Map), t.operand(s.Key)
	found, ok, missing := t.temporary(pointerType), t.temporary(intType), reflect.New(s.Elem.T).UnsafePointer()
	if s.OK != nil {
		ok = t.vars[s.OK.Index]
	}
	if to := t.vars[s.Elem.Index]; shapeOf(s.Elem.T) == scalar {
		t.host(func(f *frame) {
			elem := typ.Find(*f.pointer(table), f.at(key))
			if *f.int(to), *f.bool(ok) = 0, elem != nil; elem != nil {
				*f.int(to) = *(*int)(elem)
			}
		})
		return
	}
	t.host(func(f *frame) {
		elem := typ.Find(*f.pointer(table), f.at(key))
		if *f.bool(ok) = elem != nil; elem == nil {
			elem = missing
		}
		*f.pointer(found) = elem
	})
	t.load(t.vars[s.Elem.Index], pointedBy(found), s.Elem.T)
}

func (t *translator) mapStore(s *form.MapStore) {
	typ, table, key, elem := abi.QuickMapTypeOf(s.Map.Type()), t.operand(s.Map), t.operand(s.Key), t.operand(s.Elem)
	found, elemType := t.temporary(pointerType), s.Elem.Type()
	if s.Op == token.ADD_ASSIGN && elemType == intType { // counting
		t.host(func(f *frame) { *(*int)(typ.Insert(*f.pointer(table), f.at(key))) += *f.int(elem) })
		return
	}
	t.host(func(f *frame) { *f.pointer(found) = typ.Insert(*f.pointer(table), f.at(key)) })
	if s.Op != token.ASSIGN {
		old := t.fetch(pointedBy(found), elemType)
		t.arithmetic(old, old, s.Op-token.ADD_ASSIGN+token.ADD, elem, elemType)
		elem = old
	}
	t.store(pointedBy(found), elem, elemType)
}
