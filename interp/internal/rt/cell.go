package rt

import (
	"bytes"
	"context"
	"runtime"
	"time"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// Kind is the way in which a cell failed.
type Kind int

// The kinds of failure.
const (
	Panicked Kind = iota
	Interrupted
	Exited
	Overflowed
	OutOfMemory
	Errored // a call's error that nothing looks at
	Broken  // a call of a function that no longer compiles
)

// Failure is what ended a cell early.
type Failure struct {
	Kind    Kind
	Message string
	Trace   []Call // innermost first
	// Background is set if a goroutine other than the cell's own failed.
	Background bool
}

// Interruption returns the failure of an interrupted cell.
func Interruption() *Failure { return &Failure{Kind: Interrupted, Message: "the cell was interrupted"} }

// cell is one run. Its flags are guarded by the machine's mutex.
type cell struct {
	values    context.Context
	interrupt <-chan struct{}
	failed    chan *Failure
	stopped   bool
	over      bool
	heapFloor uint64
	unread    map[int]*Failure // by variable
}

// Job is a cell to run.
type Job struct {
	Main func()
	// Program ends the job's goroutines when Main returns, as the end of a program does.
	Program bool
	// Alone leaves the goroutines of other jobs running if this one is interrupted.
	Alone bool
	// Stuck is called if an interrupt has to wait for compiled code.
	Stuck func()
}

// Run runs a job until it ends, fails, or ctx is cancelled.
func (m *Machine) Run(ctx context.Context, job Job) *Failure {
	if ctx.Err() != nil {
		return Interruption()
	}
	c := &cell{values: context.WithoutCancel(ctx), interrupt: ctx.Done(), failed: make(chan *Failure, 1), heapFloor: memory.InUse(), unread: map[int]*Failure{}}
	m.cell.Store(c)
	m.setAttention(false)
	m.pulse.Reset(firstPulse)
	main := m.admit(c)
	go main.run(true, job.Main)

	ownedByCell := func(g *goroutine) bool { return g.cell == c }
	var failure *Failure
	select {
	case <-main.done:
		m.awaitPanics()
	case failure = <-c.failed:
	case <-ctx.Done():
		// Goroutines of earlier cells that wait for work are left to wait.
		m.halt(c, main, job, tidily, func(g *goroutine) bool { return g.cell == c || !job.Alone && !g.idle.Load() })
		if failure = Interruption(); isClosed(main.done) {
			failure.Trace = main.stoppedAt
		}
	}

	m.mu.Lock()
	c.over = true
	m.mu.Unlock()
	if failure == nil && len(c.failed) > 0 {
		failure = <-c.failed
	}
	switch {
	case failure != nil && failure.Kind == Interrupted:
	case job.Program || failure != nil && (failure.Background || failure.Kind == Exited):
		m.halt(c, main, job, abruptly, ownedByCell)
	default:
		<-main.done
	}
	if failure == nil {
		return c.firstUnread()
	}
	return failure
}

// StopAll ends every goroutine of the session.
func (m *Machine) StopAll() {
	m.halt(m.cell.Load(), nil, Job{}, abruptly, func(*goroutine) bool { return true })
	m.cell.Store(&cell{values: context.Background(), over: true})
}

// Unheard returns, once, the failures of goroutines while no cell was running.
func (m *Machine) Unheard() []*Failure {
	m.mu.Lock()
	defer m.mu.Unlock()
	failures := m.unheard
	m.unheard = nil
	return failures
}

func (m *Machine) fail(f *Failure) {
	const mostUnheard = 10
	m.mu.Lock()
	defer m.mu.Unlock()
	switch c := m.cell.Load(); {
	case !c.over && len(c.failed) == 0:
		c.failed <- f
	case c.over && !c.stopped && len(m.unheard) < mostUnheard:
		m.unheard = append(m.unheard, f)
	}
}

// Fail ends the running cell from lowered code.
func (m *Machine) Fail(kind Kind, message string) {
	m.with(func(g *goroutine) { g.abort(kind, message) })
}

// awaitPanics lets a goroutine finish dying. Its deferred wg.Done may be what
// let the cell end, and the panic belongs to this cell.
func (m *Machine) awaitPanics() {
	for deadline := time.Now().Add(cleanupTime); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if len(m.pick(func(g *goroutine) bool { return g.unwinding.Load() })) == 0 {
			return
		}
	}
}

func (m *Machine) pick(wanted func(*goroutine) bool) []*goroutine {
	m.mu.Lock()
	defer m.mu.Unlock()
	var picked []*goroutine
	for g := range m.alive {
		if wanted(g) {
			picked = append(picked, g)
		}
	}
	return picked
}

// halt stops the chosen goroutines and waits for them.
func (m *Machine) halt(c *cell, main *goroutine, job Job, how *ending, chosen func(*goroutine) bool) {
	var victims []*goroutine
	m.mu.Lock()
	c.stopped = true
	for g := range m.alive {
		if chosen(g) {
			g.stopLocked(how)
			victims = append(victims, g)
		}
	}
	m.mu.Unlock()
	defer awaitWaiters(victims)

	// Whichever goroutine polls first lowers the flag, so it is raised until all have seen it.
	raise := time.NewTicker(200 * time.Microsecond)
	defer raise.Stop()
	for deadline := time.Now().Add(cleanupTime + 100*time.Millisecond); len(victims) > 0 && time.Now().Before(deadline); {
		m.Alert()
		select {
		case <-victims[0].done:
			victims = victims[1:]
		case <-raise.C:
		}
	}
	if main != nil {
		awaitCompiledCall(main, job.Stuck)
	}
}

// awaitCompiledCall waits for a goroutine that is inside compiled code. Leaving
// it at work would race with later cells. If it is only blocked, as on a
// socket, it is left behind, and ends as soon as it wakes.
func awaitCompiledCall(g *goroutine, stuck func()) {
	const samples = 4
	for quiet, round := 0, 0; quiet < samples; round++ {
		select {
		case <-g.done:
			return
		case <-time.After(40 * time.Millisecond):
		}
		if quiet++; othersAtWork() {
			quiet = 0
		}
		if round == samples {
			stuck()
		}
	}
}

func othersAtWork() bool {
	dump := make([]byte, 1<<20)
	dump = dump[:runtime.Stack(dump, true)]
	return bytes.Count(dump, []byte(" [running"))+bytes.Count(dump, []byte(" [runnable"))+bytes.Count(dump, []byte(" [GC assist")) > 1
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
