// Package sampler decides when a function changes tier. At each of the machine's
// pulses it is shown the calls that yaegi or the portable tier is running.
package sampler

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/native"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// Tier is one way of running a function. Each is faster than the one before, and slower to start.
type Tier int

// The tiers.
const (
	Yaegi Tier = iota
	Portable
	Native
)

// buildAfter is how long a cell runs before a build starts.
const buildAfter = 24 * time.Millisecond

// Sampler implements rt.Tiers for one session.
type Sampler struct {
	native *native.Tier

	mu      sync.Mutex
	highest Tier
	pulses  int
	// seen lists the sampled functions that await a build.
	seen []*form.Func
}

// New returns a sampler that has a native tier do its builds.
func New(native *native.Tier) *Sampler { return &Sampler{native: native} }

// Begin starts a cell, whose functions may rise as far as a tier.
func (s *Sampler) Begin(highest Tier) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.highest, s.pulses, s.seen = highest, 0, nil
}

func isCompiled(f *form.Func) bool { return f.Compiled.Load() != nil }

// Sample notes the calls that were running at one pulse, outermost first.
func (s *Sampler) Sample(stack []*form.Func) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.highest == Yaegi {
		return
	}
	for _, f := range stack {
		f.Hot.Store(true) // translating it costs less than yaegi's compiling did
		if !slices.Contains(s.seen, f) {
			s.seen = append(s.seen, f)
		}
	}
	if s.seen = slices.DeleteFunc(s.seen, isCompiled); s.highest == Portable || len(s.seen) == 0 {
		return
	}
	// The first function is built apart from those that it reaches only through values.
	// Its plugin is then the same whatever else was seen, so a cell that is run again finds it loaded.
	switch s.pulses++; {
	case s.pulses == 1:
		s.native.Reuse(s.seen[0])
	case time.Duration(s.pulses)*rt.Pulse < buildAfter:
	case s.seen[0] == stack[0] && len(stack[0].Loops()) > 0:
		s.native.Start(s.seen[:1])
	default:
		s.native.Start(s.seen)
	}
}

// Await compiles some functions now, if that is possible.
func (s *Sampler) Await(ctx context.Context, funcs []*form.Func) {
	s.mu.Lock()
	allowed := s.highest == Native
	s.mu.Unlock()
	for range 2 { // a build in progress may not include them
		if funcs = slices.DeleteFunc(funcs, isCompiled); allowed && len(funcs) > 0 {
			s.native.Start(funcs)
			s.native.Await(ctx)
		}
	}
}

// Locate maps a compiled frame to its function and statement.
func (s *Sampler) Locate(frame runtime.Frame) (*form.Func, form.Stmt) { return s.native.Locate(frame) }
