package rt

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"time"

	"gonum.org/v1/gonum/mat"
)

// Substitutes returns replacements, by full name, for the library functions
// that would block past an interrupt or end the process.
func (m *Machine) Substitutes() map[string]any {
	return map[string]any{
		"time.Sleep": m.sleep,
		"time.AfterFunc": func(d time.Duration, f func()) *time.Timer {
			return time.AfterFunc(d, m.Later(f))
		},
		"context.AfterFunc": func(ctx context.Context, f func()) func() bool {
			return context.AfterFunc(ctx, m.Later(f))
		},
		"os/exec.Command": func(name string, args ...string) *exec.Cmd {
			return exec.CommandContext(m.Context(), name, args...)
		},

		"(*sync.Mutex).Lock":      func(l *sync.Mutex) { m.acquire(l.TryLock, l) },
		"(*sync.RWMutex).Lock":    func(l *sync.RWMutex) { m.acquire(l.TryLock, l) },
		"(*sync.RWMutex).RLock":   func(l *sync.RWMutex) { m.acquire(l.TryRLock, l.RLocker()) },
		"(*sync.Mutex).Unlock":    func(l *sync.Mutex) { m.requireLocked(l, "unlock of unlocked mutex"); l.Unlock() },
		"(*sync.RWMutex).Unlock":  func(l *sync.RWMutex) { m.requireLocked(l, "Unlock of unlocked RWMutex"); l.Unlock() },
		"(*sync.RWMutex).RUnlock": func(l *sync.RWMutex) { m.requireLocked(l, "RUnlock of unlocked RWMutex"); l.RUnlock() },
		"(*sync.WaitGroup).Wait":  m.waitGroup,
		"(*sync.Cond).Wait":       m.waitCond,
		"(*sync.WaitGroup).Go": func(wg *sync.WaitGroup, f func()) {
			wg.Add(1)
			g := m.admit(m.owner())
			go func() {
				defer wg.Done()
				g.run(false, f)
			}()
		},

		"os.Exit":               m.exit,
		"syscall.Exit":          m.exit,
		"log.Fatal":             func(v ...any) { m.fatal(log.Default(), fmt.Sprint(v...)) },
		"log.Fatalln":           func(v ...any) { m.fatal(log.Default(), fmt.Sprintln(v...)) },
		"log.Fatalf":            func(f string, v ...any) { m.fatal(log.Default(), fmt.Sprintf(f, v...)) },
		"(*log.Logger).Fatal":   func(l *log.Logger, v ...any) { m.fatal(l, fmt.Sprint(v...)) },
		"(*log.Logger).Fatalln": func(l *log.Logger, v ...any) { m.fatal(l, fmt.Sprintln(v...)) },
		"(*log.Logger).Fatalf":  func(l *log.Logger, f string, v ...any) { m.fatal(l, fmt.Sprintf(f, v...)) },

		"strings.Repeat": func(s string, n int) string {
			m.Reserve(float64(len(s))*float64(n), "strings.Repeat")
			return strings.Repeat(s, n)
		},
		"bytes.Repeat": func(b []byte, n int) []byte {
			m.Reserve(float64(len(b))*float64(n), "bytes.Repeat")
			return bytes.Repeat(b, n)
		},
		matPath + ".NewDense": func(r, c int, data []float64) *mat.Dense {
			m.reserveMatrix(r, c, data == nil)
			return mat.NewDense(r, c, data)
		},
		matPath + ".NewSymDense": func(n int, data []float64) *mat.SymDense {
			m.reserveMatrix(n, n, data == nil)
			return mat.NewSymDense(n, data)
		},
		matPath + ".NewTriDense": func(n int, kind mat.TriKind, data []float64) *mat.TriDense {
			m.reserveMatrix(n, n, data == nil)
			return mat.NewTriDense(n, kind, data)
		},
		matPath + ".NewVecDense": func(n int, data []float64) *mat.VecDense {
			m.reserveMatrix(n, 1, data == nil)
			return mat.NewVecDense(n, data)
		},
		"(*" + matPath + ".Dense).Mul": func(dst *mat.Dense, a, b mat.Matrix) {
			r, _ := a.Dims()
			_, c := b.Dims()
			m.reserveMatrix(r, c, dst.IsEmpty())
			dst.Mul(a, b)
		},
	}
}

const matPath = "gonum.org/v1/gonum/mat"

func (m *Machine) reserveMatrix(r, c int, allocates bool) {
	if bytes := 8 * float64(r) * float64(c); allocates && r > 0 && bytes >= LargeAllocation {
		m.Reserve(bytes, fmt.Sprintf("a %d×%d matrix", r, c))
	}
}

// Success is the message of a cell that called os.Exit(0).
const Success = "exit status 0"

func (m *Machine) exit(code int) { m.Fail(Exited, fmt.Sprint("exit status ", code)) }

func (m *Machine) fatal(l *log.Logger, text string) {
	l.Print(text)
	m.Fail(Exited, "exit status 1: "+strings.TrimSpace(text))
}

func (m *Machine) sleep(d time.Duration) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-m.Context().Done():
		m.current().exit()
	}
}

func (m *Machine) awaitClose(c chan struct{}) {
	m.await(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(c)})
}

// acquire waits for a lock on another goroutine, which gives it back if this one is stopped first.
func (m *Machine) acquire(try func() bool, l sync.Locker) {
	if try() {
		return
	}
	locked, taken := make(chan struct{}), make(chan bool, 1)
	go func() {
		l.Lock()
		close(locked)
		if !<-taken {
			l.Unlock()
		}
	}()
	defer close(taken)
	m.awaitClose(locked)
	taken <- true
}

// requireLocked fails the cell where package sync would end the process.
func (m *Machine) requireLocked(l interface {
	TryLock() bool
	Unlock()
}, problem string) {
	if l.TryLock() {
		l.Unlock()
		m.Fail(Panicked, "fatal error: sync: "+problem)
	}
}

func (m *Machine) waitGroup(wg *sync.WaitGroup) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		// Wait panics if the group is reused while it waits, as it may be after an interrupt.
		defer func() { _ = recover() }()
		wg.Wait()
	}()
	m.awaitClose(done)
}

func (m *Machine) waitCond(c *sync.Cond) {
	m.with(func(g *goroutine) {
		// Taking the lock first means that the broadcast cannot precede the wait.
		defer context.AfterFunc(g.ctx, func() { c.L.Lock(); defer c.L.Unlock(); c.Broadcast() })()
		g.idle.Store(true)
		c.Wait()
		g.idle.Store(false)
	})
}
