package interp

import (
	"context"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/eigenbook/eigenbook/display"
	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/engine"
	"github.com/eigenbook/eigenbook/interp/internal/lower"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// run is one execution of a cell.
type run struct {
	*Session
	ctx  context.Context
	cell lang.Cell
	out  lang.Frontend
	tier tier
	// magicEnd is the offset of the end of the latest magic line.
	magicEnd int
	// stopwatch is set under %timeit.
	stopwatch *stopwatch
	// take, under %check, receives the last expression's values in place of the frontend.
	take func(values []any)

	// binding orders the cell's changes to the scope before ours, even if an interrupt leaves it blocked.
	binding  sync.Mutex
	checked  *check.Cell
	replaced []*check.Variable
	result   lang.Bundle
}

// Execute implements lang.Interpreter.
func (s *Session) Execute(ctx context.Context, cell lang.Cell, out lang.Frontend) (result lang.Bundle, err error) {
	if s.unfit != nil {
		return nil, s.unfit
	}
	if !s.options.Process {
		defer s.console.Install()()
	}
	out, detach := s.console.Attach(ctx, out)
	defer detach()
	defer func() {
		if problem := recover(); problem != nil {
			err = internalError(problem)
		}
	}()

	r := &run{Session: s, ctx: display.WithFrontend(ctx, out), cell: cell, out: out, tier: s.tier}
	defer display.EndProgress(r.ctx)
	defer s.options.CrashLog.watch(cell.Count)()
	if !cell.Silent {
		r.tellNews()
	}
	result, err = r.magicsThenCode()
	s.noteAnswers(cell, err != nil)
	return result, err
}

// tellNews reports the failures that no cell has been there to show.
func (r *run) tellNews() {
	if notice := r.options.CrashLog.notice(); notice != "" {
		r.warn(notice)
	}
	for _, failure := range r.machine.Unheard() {
		r.warn("A goroutine failed while no cell was running:\n" + strings.Join(r.failureError(failure).Traceback, "\n") + "\n")
	}
}

func (r *run) warn(text string) { r.out.Write(lang.Stderr, []byte(text)) }

// unlessInterrupted returns err, or the interrupt that will have caused it.
func (r *run) unlessInterrupted(err *lang.Error) *lang.Error {
	if r.ctx.Err() != nil {
		return r.failureError(rt.Interruption())
	}
	return err
}

// code runs what is left of the cell as Go.
func (r *run) code() (lang.Bundle, error) {
	if strings.TrimSpace(r.cell.Code) == "" && len(r.cell.Parameters) == 0 {
		return nil, nil
	}
	source := check.Source{Name: "In[" + strconv.Itoa(r.cell.Count) + "]", Text: r.cell.Code}
	checked, err := r.scope.Check(check.Request{Source: source, Parameters: r.cell.Parameters, Fetch: r.fetch, Timed: r.stopwatch != nil})
	if err == nil {
		err = r.program.Vet(checked)
	}
	if err != nil {
		return nil, r.unlessInterrupted(compileError(err))
	}
	r.checked, r.running = checked, r
	for _, note := range checked.Notes {
		r.warn(note + "\n")
	}
	unit := r.commit(checked)
	r.prepareTier(unit)
	if checked.Program && r.options.Process {
		flag.CommandLine = flag.NewFlagSet(os.Args[0], flag.PanicOnError) // a program defines its flags afresh
	}

	finished := false
	failure := r.machine.Run(r.withCaller(), rt.Job{
		Program: checked.Program,
		Main: func() {
			for _, entry := range unit.Entries {
				abi.Reinterpret(entry.Signature(), engine.Value(r.machine, entry)).Call(nil)
			}
			finished = true
		},
		Stuck: func() {
			r.warn("Go cannot stop the compiled function that is running. The cell will stop as soon as it returns.\n")
		},
	})
	r.binding.Lock()
	defer r.binding.Unlock()
	// The cell's functions may be bound to a variable whose declaration never ran.
	r.rebind(slices.Concat(checked.Steps...))
	r.program.Retire(r.replaced)
	if failure != nil && (!checked.Program || failure.Message != rt.Success) {
		return nil, r.failureError(failure)
	}
	if !checked.Program && !finished {
		return nil, plainError("Exit", "runtime.Goexit ended the cell before its last statement")
	}
	return r.result, nil
}

// commit brings a checked cell's declarations into the session.
func (s *Session) commit(checked *check.Cell) *lower.Unit {
	rebound := s.scope.Commit(checked)
	unit := s.program.Lower(checked)
	s.define(unit)
	s.withdraw(rebound)
	if err := s.program.Publish(); err != nil {
		panic(err)
	}
	return unit
}

func (s *Session) define(unit *lower.Unit) {
	for _, slot := range unit.Slots {
		f := unit.Definitions[slot]
		s.native.Define(slot, f, engine.Value(s.machine, f))
	}
}

// withdraw keeps older closures from calling the code that some names no longer stand for.
func (s *Session) withdraw(names []check.Rebinding) {
	for slot, failing := range s.program.Withdraw(names) {
		s.native.Define(slot, nil, failing)
	}
}

// defined is called by the cell when one of its declarations has run.
func (r *run) defined(step int) {
	r.binding.Lock()
	defer r.binding.Unlock()
	replaced, rebound := r.scope.Bind(r.checked, step)
	r.replaced = append(r.replaced, replaced...)
	r.rebind(r.checked.Steps[step])
	r.withdraw(rebound)
}

// rebind points the session's functions at what some variables' names now mean.
func (r *run) rebind(variables []*check.Variable) {
	refreshed, err := r.scope.Refresh(variables, r.checked)
	if err != nil {
		panic(err) // errors in earlier declarations only mark them as broken
	}
	if refreshed != nil {
		r.commit(refreshed)
	}
}

// show is called by the cell with the values of its last expression.
func (r *run) show(values []any) {
	if r.take != nil {
		r.take(values)
		return
	}
	if r.machine.HoldMaps(values...) {
		defer r.machine.ReleaseMaps()
	}
	var bundles []lang.Bundle
	for _, v := range values {
		if t := reflect.TypeOf(v); t != nil && t.Kind() == reflect.Func && t.NumMethod() == 0 {
			v = t.String() // more use than its address to someone who forgot the call
		}
		bundle, err := display.RenderContext(r.machine.Context(), v)
		r.machine.CheckStop()
		if err != nil {
			r.machine.FailWith(err)
		}
		bundles = append(bundles, bundle)
	}
	if len(bundles) == 0 {
		return
	}
	if slices.ContainsFunc(bundles, func(b lang.Bundle) bool { return len(b) > 1 }) {
		for _, bundle := range bundles[:len(bundles)-1] {
			r.out.Display(bundle, "")
		}
		r.result = bundles[len(bundles)-1]
		return
	}
	// Plain values share a line, as fmt.Println would put them.
	r.result = bundles[0]
	for _, bundle := range bundles[1:] {
		r.result[0].Data = fmt.Appendf(r.result[0].Data, " %s", bundle[0].Data)
	}
}

func (r *run) showResult(values []any) {
	if last := len(values) - 1; values[last] == nil {
		values = values[:last]
	}
	r.show(values)
}
