package ipynb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// abandonAfter is how long a stopped cell may take to return. Go cannot stop
// a long call into compiled code.
const abandonAfter = 2 * time.Second

// runner executes the cells of one notebook.
type runner struct {
	interpreter lang.Interpreter
	console     *console
	journal     *journal
	parameters  map[*cell]map[string]string
	allowErrors bool
	keepOutputs bool

	displays  map[string][]*output
	failures  []error // those that allowErrors let pass
	abandoned bool    // a cell is still running
}

// runnable returns the cells that Jupyter would send to a kernel.
func (nb *notebook) runnable() []*cell {
	return slices.DeleteFunc(slices.Clone(nb.cells), func(c *cell) bool {
		return !c.isCode || strings.TrimSpace(c.source) == "" || c.skipped()
	})
}

// run stops at the first failure that is not allowed, and returns it.
func (r *runner) run(ctx context.Context, cells []*cell) error {
	r.displays = map[string][]*output{}
	defer r.console.note() // so that the summary starts a line
	for i, c := range cells {
		if len(cells) > 1 {
			r.console.note(fmt.Sprintf("[%d/%d] %s", i+1, len(cells), excerpt(c.source)))
		}
		c.count = i + 1
		r.journal.record(c)
		failure := r.runCell(ctx, c)
		r.journal.record(c)
		if failure == nil {
			continue
		}
		message, _, _ := strings.Cut(failure.Message, "\n")
		err := fmt.Errorf("cell %d (In[%d]) failed: %s: %s", c.number, c.count, failure.Name, message)
		switch {
		case ctx.Err() != nil || r.abandoned:
			return err
		case slices.Contains(c.tags, "raises-exception"):
		case r.allowErrors:
			r.failures = append(r.failures, err)
		default:
			return err
		}
	}
	return nil
}

func (r *runner) runCell(ctx context.Context, c *cell) *format.Failure {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	out := &recorder{cell: c, console: r.console, keep: r.keepOutputs, displays: r.displays, stop: stop}
	done := make(chan error, 1)
	go func() {
		result, err := r.interpreter.Execute(ctx, lang.Cell{Code: c.source, Count: c.count, Parameters: r.parameters[c]}, out)
		if err == nil && len(result) > 0 {
			out.show(&output{kind: kindResult, bundle: result})
		}
		done <- err
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(abandonAfter):
			r.abandoned = true
		}
	}
	if ctx.Err() != nil {
		err = whyStopped(ctx)
	}
	var failure *format.Failure
	if err != nil {
		failure = new(format.NewFailure(err))
	}
	out.close(failure)
	return failure
}

func whyStopped(ctx context.Context) error {
	if cause, ok := errors.AsType[*lang.Error](context.Cause(ctx)); ok {
		return cause
	}
	return &lang.Error{Name: "Interrupted", Message: "the run was interrupted"}
}

// excerpt returns the start of a cell's first line.
func excerpt(code string) string {
	const most = 60
	first, _, _ := strings.Cut(strings.TrimSpace(code), "\n")
	if runes := []rune(first); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return strings.TrimSpace(first)
}
