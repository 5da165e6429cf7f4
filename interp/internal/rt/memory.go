package rt

import (
	"fmt"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// LargeAllocation is the size in bytes from which lowered code asks before it allocates.
const LargeAllocation = 16 << 20

// fits reports whether the heap can grow by some bytes, collecting garbage if that helps.
func fits(bytes float64) bool { return bytes <= memory.Room(bytes, 0.9*float64(memory.Available())) }

// Reserve fails the cell if an allocation would exhaust the machine's memory,
// which Go's runtime does not survive.
func (m *Machine) Reserve(bytes float64, what string) {
	if bytes >= LargeAllocation && !fits(bytes) {
		m.Fail(OutOfMemory, fmt.Sprintf("%s needs %s of memory, but the kernel has %s and uses %s of it: ask for less, or free variables with %%reset",
			what, memory.Format(bytes), memory.Format(float64(memory.Available())), memory.Format(float64(memory.InUse()))))
	}
}

// checkHeap stops a cell that fills the memory by many small allocations.
func (g *goroutine) checkHeap() {
	if memory.InUse() > g.m.cell.Load().heapFloor+LargeAllocation && !fits(0) {
		g.abort(OutOfMemory, fmt.Sprintf("the cell has filled the kernel's %s of memory: keep less, or free variables with %%reset",
			memory.Format(float64(memory.Available()))))
	}
}

// CheckMake vets a slice's length and capacity for make.
func (m *Machine) CheckMake(length, capacity, elemSize int) {
	const addressable = 1 << 48
	bytes := func(n int) float64 { return float64(n) * float64(elemSize) }
	switch {
	case length < 0 || bytes(length) > addressable:
		panic(runtimeError("runtime error: makeslice: len out of range"))
	case capacity < length || bytes(capacity) > addressable:
		panic(runtimeError("runtime error: makeslice: cap out of range"))
	}
	m.Reserve(bytes(capacity), "make")
}

// CheckGrowth vets an append or a concatenation that must move to a larger array.
func (m *Machine) CheckGrowth(length, elemSize int) {
	if length < 0 {
		panic(runtimeError("runtime error: growslice: len out of range"))
	}
	m.Reserve(1.25*float64(length)*float64(elemSize), "the growing value")
}
