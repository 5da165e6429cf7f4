package memory

import (
	"runtime/debug"
	"unsafe"
)

// Make is make([]T, n) for a slice that may be very large. Where the system
// needs to be asked, it asks for huge pages, which are several times faster to
// touch for the first time.
func Make[T ~float32 | ~float64 | ~int32 | ~int | ~[4]float32](n int) []T {
	const worthAsking = 4 << 20
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(s[0])); size >= worthAsking {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

// MakeRoom frees what earlier stages left, before so many bytes are taken. The
// collector alone waits for the heap to double, and so holds all stages at once.
func MakeRoom(bytes int) {
	const worthPausing = 256 << 20
	if bytes >= worthPausing {
		debug.FreeOSMemory()
	}
}
