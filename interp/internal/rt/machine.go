// Package rt is the runtime of lowered code. It does for every tier what Go's
// runtime does for a compiled program (goroutines, panics, channels, maps and
// interfaces), in such a way that a cell can be stopped and cannot kill the
// kernel.
package rt

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// Machine runs the cells of one session.
type Machine struct {
	// Lowered code reads these flags with plain loads.

	// Attention asks compiled loops and calls to Poll. It rises every few milliseconds.
	Attention bool
	// Sampling is Attention for the other tiers. Were there one flag, a compiled
	// loop would hide the slow functions that it calls.
	Sampling bool
	// Stopping asks for a Poll after each compiled call: a stopped goroutine is alive.
	Stopping bool
	// Threaded asks for maps to be locked: more than one goroutine is alive.
	Threaded bool
	// MainStack gives the bounds of the stack of the goroutine that runs the cell's statements.
	MainStack unsafe.Pointer

	tiers Tiers
	pulse *time.Timer
	main  atomic.Pointer[goroutine]
	cell  atomic.Pointer[cell]
	index sync.Map // abi.Goroutine to *goroutine

	mu       sync.Mutex
	alive    map[*goroutine]bool
	stopped  int
	unheard  []*Failure // of goroutines that failed between cells
	mapLocks [64]mapLock
	// mapHolder is the goroutine, if any, that has all the mapLocks.
	mapHolder atomic.Pointer[abi.Stack]
}

// Tiers is what the machine needs of the tiers.
type Tiers interface {
	// Sample reports the interpreted calls that were running at one pulse.
	Sample(stack []*form.Func)
	// Await compiles some functions now, if that is possible.
	Await(ctx context.Context, funcs []*form.Func)
	// Locate maps a compiled frame to its function and statement.
	Locate(frame runtime.Frame) (*form.Func, form.Stmt)
}

// Pulse is the time between two raisings of Attention.
const Pulse = 4 * time.Millisecond

// firstPulse is the time from the start of a cell to the first.
const firstPulse = time.Millisecond

var noStack = unsafe.Pointer(new([2]uintptr))

// New returns an idle machine.
func New(tiers Tiers) *Machine {
	m := &Machine{tiers: tiers, alive: map[*goroutine]bool{}, MainStack: noStack}
	m.pulse = time.AfterFunc(Pulse, m.Alert)
	m.cell.Store(&cell{values: context.Background(), over: true})
	return m
}

// Alert makes every tier poll.
func (m *Machine) Alert() { m.setAttention(true) }

func (m *Machine) setAttention(raised bool) {
	abi.Poke(&m.Attention, raised)
	abi.Poke(&m.Sampling, raised)
}

// Poll is where a goroutine learns that it must stop.
func (m *Machine) Poll() {
	m.current().poll()
}

// CheckStop is the part of Poll that follows a compiled call.
func (m *Machine) CheckStop() {
	m.current().checkStop()
}

// Context returns the context for a compiled call made by the calling goroutine.
func (m *Machine) Context() context.Context {
	if g := m.current(); g != nil {
		return g.ctx
	}
	return cellValues{context.Background(), m}
}

// cellValues sends output to the cell that is running now, whichever cell
// started the goroutine.
type cellValues struct {
	context.Context
	m *Machine
}

func (c cellValues) Value(key any) any { return c.m.cell.Load().values.Value(key) }
