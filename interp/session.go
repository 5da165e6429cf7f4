// Package interp runs cells of Go. A Session implements lang.Interpreter, and
// knows nothing of Jupyter.
//
// A cell is checked (internal/check), lowered (internal/lower), and run by
// yaegi (internal/engine) until it proves hot enough for the register machine
// (internal/portable) or the compiler (internal/native).
// docs/cell-pipeline.md follows one through.
package interp

import (
	"fmt"
	"go/token"
	"os"
	"sync/atomic"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/eigenbook/eigenbook/display"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/console"
	"github.com/eigenbook/eigenbook/interp/internal/library"
	"github.com/eigenbook/eigenbook/interp/internal/lower"
	"github.com/eigenbook/eigenbook/interp/internal/native"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
	"github.com/eigenbook/eigenbook/interp/internal/sampler"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

const module = "github.com/eigenbook/eigenbook"

// preloaded lists the packages that cells use without an import.
var preloaded = []string{
	module + "/stdlib/dimred", module + "/stdlib/datasets", module + "/stdlib/frame", module + "/stdlib/classify", module + "/stdlib/cluster", module + "/display",
	module + "/stdlib/labeled", module + "/stdlib/sparse",
	"gonum.org/v1/gonum/mat", "gonum.org/v1/gonum/stat", "gonum.org/v1/gonum/floats",
	"gonum.org/v1/plot", "gonum.org/v1/plot/plotter", "gonum.org/v1/plot/vg", "fmt", "math",
}

// Options configures a session.
type Options struct {
	// Process gives the session the whole process: its standard streams between
	// cells too, gonum's BLAS and fonts, and the collector's memory limit.
	// Without it the streams are borrowed for each cell, so sessions must take turns.
	Process bool
	// CrashLog, if set, tells the first cell that is seen how the last kernel died.
	CrashLog *CrashLog
}

// Session holds the variables, types and functions of one notebook.
type Session struct {
	options Options
	console *console.Console
	restore func() // gives the standard streams back
	// ballast is never touched, so it takes no memory. It keeps a small heap from
	// being collected every few megabytes, at the cost of the whole binary's roots.
	ballast []byte

	fset    *token.FileSet
	library *library.Library
	scope   *check.Scope
	program *lower.Program
	machine *rt.Machine
	native  *native.Tier
	sampler *sampler.Sampler

	tier        tier
	saidNoBuild atomic.Bool
	running     *run
	// unfit says why no cell can run, if none can.
	unfit   *lang.Error
	answers map[string]answerCell // by exercise
}

// New starts a session.
func New(options Options) (*Session, error) {
	s := &Session{options: options, tier: whenHot, fset: token.NewFileSet(), restore: func() {}}
	var err error
	if s.console, err = console.Open(); err != nil {
		return nil, err
	}
	if options.Process {
		s.restore = s.console.Install()
		blas64.Use(linalg.BLAS)
		display.UseFonts()
		s.ballast = make([]byte, 24<<20)
		memory.PaceCollector()
	}
	s.library = library.New(s.fset)
	s.start()
	s.unfit = s.checkRelease()
	return s, nil
}

// start gives the session an empty scope.
func (s *Session) start() {
	s.answers = map[string]answerCell{}
	s.scope = check.NewScope(s.fset, s.library, preloaded)
	s.native = native.New(func(err error) { fmt.Fprint(os.Stderr, s.noBuild(err)) })
	s.sampler = sampler.New(s.native)
	s.machine = rt.New(s.sampler)
	s.native.Attach(s.machine)
	if s.options.Process {
		lapack64.Use(linalg.LAPACK(s.machine.Context))
	}
	s.program = lower.New(s.fset, s.scope, s.library, s.machine, map[string]any{
		check.ShowFunc:       func(values ...any) { s.running.show(values) },
		check.ShowResultFunc: func(values ...any) { s.running.showResult(values) },
		check.DefinedFunc:    func(step int) { s.running.defined(step) },
		check.BatchFunc:      func() int { return s.running.stopwatch.nextBatch() },
		check.ReadFunc:       s.machine.Read,
		check.BrokenFunc:     func(message string) { s.machine.Fail(rt.Broken, message) },
	})
}

func (s *Session) stop() {
	s.machine.StopAll()
	s.native.Close()
}

// reset forgets every name, and ends the session's goroutines.
func (s *Session) reset() {
	s.stop()
	s.program.Release()
	s.start()
}

// Close ends the session's goroutines and gives the standard streams back.
func (s *Session) Close() {
	s.stop()
	s.restore()
	s.console.Close()
}

// Declares returns the top-level variables and constants that a cell declares.
func Declares(code string) []string {
	goCode, _ := withoutCommands(check.NewScope(nil, nil, nil), code, -1)
	return check.Declares(goCode)
}
