package rt

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
)

// goroutine is the state of a goroutine that runs lowered code.
type goroutine struct {
	m      *Machine
	id     abi.Goroutine
	cell   *cell // the cell that started it
	guest  bool  // started by compiled code, which expects it back
	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}

	stop      atomic.Pointer[ending]
	idle      atomic.Bool // waiting for a channel or a lock
	unwinding atomic.Bool // running deferred calls for a panic

	locks        heldLocks
	exitingSince time.Time
	stoppedAt    []Call
	thread       Thread
	inFlight     *panicking // on its way up the stack
	handling     *panicking // what recover would recover
}

// ending says how a stopped goroutine ends.
type ending struct{ runDeferred bool }

var (
	tidily   = &ending{runDeferred: true}
	abruptly = &ending{}
)

// cleanupTime is how long the deferred calls of an interrupted goroutine may run.
const cleanupTime = 200 * time.Millisecond

// maxStack is a quarter of the size at which Go's runtime ends the process.
const maxStack = 240 << 20

func (m *Machine) current() *goroutine {
	id := abi.Current()
	if g := m.main.Load(); g != nil && g.id == id {
		return g
	}
	if g, ok := m.index.Load(id); ok {
		return g.(*goroutine)
	}
	return nil
}

// admit counts a goroutine as alive before it runs, so that no stop can miss it.
func (m *Machine) admit(c *cell) *goroutine {
	g := &goroutine{m: m, cell: c, done: make(chan struct{})}
	g.thread.g = g
	g.ctx, g.cancel = context.WithCancel(cellValues{context.Background(), m})
	m.mu.Lock()
	defer m.mu.Unlock()
	m.alive[g] = true
	abi.Poke(&m.Threaded, len(m.alive) > 1)
	if c.stopped {
		g.stopLocked(abruptly)
	}
	return g
}

// run calls f on the calling goroutine, and turns a panic into the cell's failure.
func (g *goroutine) run(isMain bool, f func()) {
	m := g.m
	g.id = abi.Current()
	if isMain {
		m.main.Store(g)
		abi.Poke(&m.MainStack, unsafe.Pointer(g.id))
	}
	m.index.Store(g.id, g)
	defer func() {
		if g.stop.Load() != nil {
			g.locks.release()
		}
		if m.main.CompareAndSwap(g, nil) {
			abi.Poke(&m.MainStack, noStack)
		}
		m.index.Delete(g.id)
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.alive, g)
		abi.Poke(&m.Threaded, len(m.alive) > 1)
		if g.stop.Load() != nil {
			m.stopped--
			abi.Poke(&m.Stopping, m.stopped > 0)
		}
		close(g.done)
	}()
	if p := g.try(func() { g.checkStop(); f() }); p != nil && g.stop.Load() == nil {
		failure := &Failure{Kind: Panicked, Trace: traceOf(p.from), Background: !isMain}
		failure.Message = "panic"
		g.try(func() { failure.Message = describePanic(p.value) })
		m.fail(failure)
		g.locks.release()
	}
}

// Go runs f on a new goroutine.
func (m *Machine) Go(f func()) {
	g := m.admit(m.owner())
	go g.run(false, f)
}

// Knows reports whether the calling goroutine may run lowered code without Host.
func (m *Machine) Knows() bool { return m.current() != nil }

// Host runs f on the calling goroutine, which compiled code has started.
func (m *Machine) Host(f func()) { m.hostFor(m.cell.Load(), f) }

func (m *Machine) hostFor(c *cell, f func()) {
	g := m.admit(c)
	g.guest = true
	g.run(false, f)
}

// with calls f with the calling goroutine's state. A replaced library function
// needs it, since compiled code can call one as a value.
func (m *Machine) with(f func(*goroutine)) {
	if g := m.current(); g != nil {
		f(g)
	} else {
		m.Host(func() { f(m.current()) })
	}
}

// owner is the cell to which the calling goroutine's work belongs.
func (m *Machine) owner() *cell {
	if g := m.current(); g != nil {
		return g.cell
	}
	return m.cell.Load()
}

// Later wraps a callback that compiled code will run on a goroutine of its own.
// It does nothing if the calling cell has been stopped by then.
func (m *Machine) Later(f func()) func() {
	c := m.owner()
	return func() { m.hostFor(c, f) }
}

func (g *goroutine) stopLocked(how *ending) {
	if g.stop.CompareAndSwap(nil, how) {
		g.m.stopped++
		abi.Poke(&g.m.Stopping, true)
		g.cancel()
	}
}

func (g *goroutine) poll() {
	g.checkStop()
	abi.Poke(&g.m.Attention, false)
	g.m.pulse.Reset(Pulse)
	g.checkStack(0)
	g.checkHeap()
}

func (g *goroutine) checkStop() {
	if g.stop.Load() != nil && (g.exitingSince.IsZero() || time.Since(g.exitingSince) > cleanupTime) {
		g.exit()
	}
}

// checkStack is given the bytes that the goroutine's calls take on the heap.
func (g *goroutine) checkStack(frames uintptr) {
	if abi.StackUsed()+frames > maxStack && g.stop.Load() == nil {
		g.abort(Overflowed, "stack overflow: the calls nest too deeply; check that the recursion reaches its base case")
	}
}

// abort fails the cell in a way that recover cannot catch.
func (g *goroutine) abort(kind Kind, message string) {
	g.end(&Failure{Kind: kind, Message: message, Trace: g.trace(), Background: g != g.m.main.Load()})
}

func (g *goroutine) end(f *Failure) {
	g.m.fail(f)
	how := abruptly
	if f.Kind == Errored || f.Kind == Broken {
		how = tidily
	}
	g.m.mu.Lock()
	g.stopLocked(how)
	g.m.mu.Unlock()
	g.exit()
}

// guestStop unwinds a guest as far as the compiled code that called it.
type guestStop struct{}

// exit ends a stopped goroutine. Goexit passes every recover, in linear time.
func (g *goroutine) exit() {
	if g.exitingSince.IsZero() {
		g.exitingSince, g.stoppedAt = time.Now(), g.trace()
	}
	if g.guest {
		panic(guestStop{})
	}
	runtime.Goexit()
}
