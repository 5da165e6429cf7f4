package interp

import (
	"context"

	"github.com/eigenbook/eigenbook/display"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// withCaller returns the cell's context, through which its functions can be
// called after it has ended.
func (r *run) withCaller() context.Context {
	if !r.cell.Panels {
		return r.ctx
	}
	s, machine, count := r.Session, r.machine, r.cell.Count
	return display.WithCaller(r.ctx, func(ctx context.Context, out lang.Frontend, f func(context.Context) error) error {
		if s.machine != machine {
			return plainError("Error", "the session has been reset: run this cell again")
		}
		defer s.options.CrashLog.watch(count)()
		return s.call(ctx, out, f)
	})
}

// call runs f as it would a cell's statements: ctx stops it, a panic becomes its
// error, and what it prints goes to out.
func (s *Session) call(ctx context.Context, out lang.Frontend, f func(context.Context) error) error {
	if !s.options.Process {
		defer s.console.Install()()
	}
	out, detach := s.console.Attach(ctx, out)
	defer detach()
	ctx = display.WithFrontend(ctx, out)
	defer display.EndProgress(ctx)

	machine, result := s.machine, make(chan error, 1)
	failure := machine.Run(ctx, rt.Job{
		Alone: true,
		Stuck: func() {},
		Main: func() {
			if err := f(machine.Context()); err != nil {
				result <- plainError("Error", err.Error()) // here, since Error may be a cell's method
			}
		},
	})
	if failure != nil {
		return s.failureError(failure)
	}
	if len(result) > 0 {
		return <-result
	}
	return nil
}
