package abi

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

type rwMutex struct {
	_ sync.Mutex
	_ [2]uint32
	// readers counts those who have or await the lock, less writerMark while a writer does.
	readers atomic.Int32
}

const writerMark = 1 << 30

// Claims reports whether a writer, and any reader, has or awaits a lock.
func Claims(l *sync.RWMutex) (writer, reader bool) {
	n := (*rwMutex)(unsafe.Pointer(l)).readers.Load()
	return n < 0, n != 0 && n != -writerMark
}
