package abi

import (
	"reflect"
	"unsafe"
)

// Slice is a slice of any type. Its first two words are a string.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// Layout allocates and copies the values of a type, with the collector's knowledge.
type Layout struct{ t *rtype }

// LayoutOf returns the layout of a type.
func LayoutOf(t reflect.Type) Layout { return Layout{header(t)} }

// New is the builtin new.
func (l Layout) New() unsafe.Pointer { return newObject(l.t) }

// Make is the builtin make, for a valid length and capacity.
func (l Layout) Make(length, capacity int) Slice {
	return Slice{newArray(l.t, capacity), length, capacity}
}

// Move copies one value.
func (l Layout) Move(to, from unsafe.Pointer) { moveTyped(l.t, to, from) }

// Copy is the builtin copy.
func (l Layout) Copy(to, from Slice) int { return copyTyped(l.t, to, from) }

// Clear is the builtin clear.
func (l Layout) Clear(s Slice) {
	if size := uintptr(s.Len) * l.t.size; l.t.ptrBytes == 0 {
		clear(unsafe.Slice((*byte)(s.Data), size))
	} else {
		clearPointers(s.Data, size)
	}
}

// Extend lengthens a slice as append does. The caller must fill the new elements.
func (l Layout) Extend(s Slice, added int) Slice {
	if s.Len += added; uint(s.Len) > uint(s.Cap) {
		return growSlice(s.Data, s.Len, s.Cap, added, l.t)
	}
	return s
}

//go:linkname newObject reflect.unsafe_New
func newObject(t *rtype) unsafe.Pointer

//go:linkname newArray reflect.unsafe_NewArray
func newArray(t *rtype, n int) unsafe.Pointer

//go:linkname moveTyped reflect.typedmemmove
//go:noescape
func moveTyped(t *rtype, to, from unsafe.Pointer)

//go:linkname copyTyped reflect.typedslicecopy
//go:noescape
func copyTyped(t *rtype, to, from Slice) int

//go:linkname growSlice runtime.growslice
func growSlice(old unsafe.Pointer, length, oldCapacity, added int, t *rtype) Slice

//go:linkname clearPointers runtime.memclrHasPointers
//go:noescape
func clearPointers(p unsafe.Pointer, size uintptr)
