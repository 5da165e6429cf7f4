package rt

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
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
	substitutes := map[string]any{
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

		"bufio.NewScanner":         func(r io.Reader) *bufio.Scanner { return bufio.NewScanner(stoppingReader{m, r}) },
		"encoding/json.NewDecoder": func(r io.Reader) *json.Decoder { return json.NewDecoder(stoppingReader{m, r}) },

		"gonum.org/v1/gonum/optimize.Minimize": minimize,

		"(*sync.WaitGroup).Wait": m.waitGroup,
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
	maps.Copy(substitutes, m.lockSubstitutes())
	maps.Copy(substitutes, m.printSubstitutes())
	return substitutes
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

func (m *Machine) waitGroup(wg *sync.WaitGroup) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		// Wait panics if the group is reused while it waits, as it may be after an interrupt.
		defer func() { _ = recover() }()
		wg.Wait()
	}()
	// If the cell is stopped, so are its workers. Their Done ends the wait before the next cell reuses the group.
	defer func() {
		select {
		case <-done:
		case <-time.After(cleanupTime / 2):
		}
	}()
	m.await(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(done)})
}

// stoppingReader ends an interrupted goroutine before its caller sees the EOF
// that woke it, since a Scanner or a Decoder would remember that for good.
type stoppingReader struct {
	m *Machine
	r io.Reader
}

func (s stoppingReader) Read(buf []byte) (int, error) {
	n, err := s.r.Read(buf)
	if g := s.m.current(); err != nil && g != nil && s.m.interrupting() {
		// The EOF can arrive just before the order to stop.
		select {
		case <-g.ctx.Done():
			g.checkStop()
		case <-time.After(cleanupTime):
		}
	}
	return n, err
}

// interrupting reports whether a cell is running that has been interrupted.
func (m *Machine) interrupting() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.cell.Load()
	return !c.over && isClosed(c.interrupt)
}
