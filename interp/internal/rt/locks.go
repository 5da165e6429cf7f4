package rt

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
)

// A claim is a lock as one goroutine takes it: a *sync.Mutex, a *sync.RWMutex or a reader.
type claim interface {
	sync.Locker
	TryLock() bool
}

// reader is the reading side of a sync.RWMutex.
type reader struct{ l *sync.RWMutex }

func (r reader) Lock()         { r.l.RLock() }
func (r reader) TryLock() bool { return r.l.TryRLock() }
func (r reader) Unlock()       { r.l.RUnlock() }

func (m *Machine) lockSubstitutes() map[string]any {
	return map[string]any{
		"(*sync.Mutex).Lock":       func(l *sync.Mutex) { m.lock(l) },
		"(*sync.Mutex).TryLock":    func(l *sync.Mutex) bool { return m.tryLock(l) },
		"(*sync.Mutex).Unlock":     func(l *sync.Mutex) { m.unlock(l) },
		"(*sync.RWMutex).Lock":     func(l *sync.RWMutex) { m.lock(l) },
		"(*sync.RWMutex).TryLock":  func(l *sync.RWMutex) bool { return m.tryLock(l) },
		"(*sync.RWMutex).Unlock":   func(l *sync.RWMutex) { m.unlock(l) },
		"(*sync.RWMutex).RLock":    func(l *sync.RWMutex) { m.lock(reader{l}) },
		"(*sync.RWMutex).TryRLock": func(l *sync.RWMutex) bool { return m.tryLock(reader{l}) },
		"(*sync.RWMutex).RUnlock":  func(l *sync.RWMutex) { m.unlock(reader{l}) },
		"(*sync.RWMutex).RLocker":  func(l *sync.RWMutex) sync.Locker { return reader{l} },
		"(sync.Locker).Lock":       onLocker(m.lock, sync.Locker.Lock),
		"(sync.Locker).Unlock":     onLocker(m.unlock, sync.Locker.Unlock),
		"(*sync.Cond).Wait":        m.waitCond,
	}
}

// onLocker applies known to package sync's own locks, and other to the rest.
func onLocker(known func(claim), other func(sync.Locker)) func(sync.Locker) {
	return func(l sync.Locker) {
		switch l.(type) {
		case *sync.Mutex, *sync.RWMutex, reader:
			known(l.(claim))
		default:
			other(l)
		}
	}
}

func (m *Machine) tryLock(l claim) bool {
	if !l.TryLock() {
		return false
	}
	m.hold(l)
	return true
}

// lock waits on another goroutine, which gives the lock back if this one is stopped first.
func (m *Machine) lock(l claim) {
	if m.tryLock(l) {
		return
	}
	locked, taken := make(chan struct{}), make(chan bool, 1)
	waiters := new(atomic.Int32)
	if g := m.current(); g != nil {
		waiters = &g.locks.waiters
	}
	waiters.Add(1)
	go func() {
		defer waiters.Add(-1)
		l.Lock()
		close(locked)
		if !<-taken {
			l.Unlock()
		}
	}()
	defer close(taken)
	m.await(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(locked)})
	taken <- true
	m.hold(l)
}

func (m *Machine) hold(l claim) {
	if g := m.current(); g != nil {
		g.locks.add(l)
	}
}

func (m *Machine) unlock(l claim) {
	if g := m.current(); g == nil || !g.locks.remove(l) {
		// One goroutine may lock, and another unlock.
		_ = slices.ContainsFunc(m.pick(func(*goroutine) bool { return true }), func(g *goroutine) bool { return g.locks.remove(l) })
	}
	m.requireLocked(l)
	l.Unlock()
}

// requireLocked fails the cell where package sync would end the process.
func (m *Machine) requireLocked(l sync.Locker) {
	if problem := cannotUnlock(l); problem != "" {
		m.Fail(Panicked, "fatal error: sync: "+problem)
	}
}

func cannotUnlock(l sync.Locker) (problem string) {
	switch l := l.(type) {
	case *sync.Mutex:
		if l.TryLock() {
			l.Unlock()
			return "unlock of unlocked mutex"
		}
	case *sync.RWMutex:
		if writer, _ := abi.Claims(l); !writer {
			return "Unlock of unlocked RWMutex: Unlock goes with Lock, and RUnlock with RLock"
		}
	case reader:
		if _, reader := abi.Claims(l.l); !reader {
			return "RUnlock of unlocked RWMutex: RUnlock goes with RLock, and Unlock with Lock"
		}
	}
	return ""
}

func (m *Machine) waitCond(c *sync.Cond) {
	m.requireLocked(c.L)
	m.with(func(g *goroutine) {
		// Taking the lock first means that the broadcast cannot precede the wait.
		defer context.AfterFunc(g.ctx, func() { c.L.Lock(); defer c.L.Unlock(); c.Broadcast() })()
		defer m.lendMaps()()
		g.idle.Store(true)
		c.Wait()
		g.idle.Store(false)
	})
}

// heldLocks is what a goroutine has locked. One that is stopped or fails never
// reaches its Unlock, and may not even have deferred it yet.
type heldLocks struct {
	mu      sync.Mutex
	claims  []claim
	waiters atomic.Int32 // goroutines that wait for a lock on its behalf
}

// awaitWaiters lets the waiters of stopped goroutines give back the locks that have
// just come free, before the next cell looks at them. Others may never come free.
func awaitWaiters(stopped []*goroutine) {
	deadline := time.Now().Add(cleanupTime / 2)
	for _, g := range stopped {
		for g.locks.waiters.Load() > 0 && time.Now().Before(deadline) {
			time.Sleep(100 * time.Microsecond)
		}
	}
}

func (h *heldLocks) add(l claim) {
	const most = 1000 // keeps the search short
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.claims) < most {
		h.claims = append(h.claims, l)
	}
}

func (h *heldLocks) remove(l claim) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	i := slices.Index(h.claims, l)
	if i >= 0 {
		h.claims = slices.Delete(h.claims, i, i+1)
	}
	return i >= 0
}

func (h *heldLocks) release() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, l := range h.claims {
		if cannotUnlock(l) == "" {
			l.Unlock()
		}
	}
	h.claims = nil
}
