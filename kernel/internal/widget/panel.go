package widget

import (
	"context"
	"slices"
	"sync"

	"github.com/eigenbook/eigenbook/kernel/internal/comm"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// turns makes the newest run of a function the only one that counts. It is safe
// for concurrent use.
type turns struct {
	mu     sync.Mutex
	newest int
	cancel context.CancelFunc
}

// supersede cancels the run that is under way, and returns the next one's number.
func (t *turns) supersede() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cancel != nil {
		t.cancel()
	}
	t.newest++
	return t.newest
}

// take calls run unless its turn has been superseded, and reports whether the
// turn was still the newest at the end.
func (t *turns) take(ctx context.Context, turn int, run func(context.Context)) (newest bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t.mu.Lock()
	defer t.mu.Unlock()
	if turn == t.newest {
		t.cancel = cancel
		func() {
			t.mu.Unlock()
			defer t.mu.Lock()
			run(ctx)
		}()
	}
	return turn == t.newest
}

// panel runs a function whenever one of its controls changes.
type panel struct {
	view *View
	spec *lang.Panel

	mu     sync.Mutex
	values []float64 // the newest that have arrived
}

// Start gives the view controls, and runs their function for the first time. It
// returns the view with the plain form of what it shows, and the function's
// error, which is on show too. If the run is slow, early gets the view before
// that, so that its progress can be seen.
func (v *View) Start(ctx context.Context, spec *lang.Panel, early func(view lang.Content)) (lang.Bundle, error) {
	p := &panel{view: v, spec: spec}
	for _, c := range spec.Controls {
		p.values = append(p.values, c.Value)
	}
	first := slices.Clone(p.values)
	styleState, layoutState := controlLooks(spec.Controls)
	style, layout := v.open(styleState, nil), v.open(layoutState, nil)
	for i, c := range spec.Controls {
		s, attribute := controlState(c)
		s["style"], s["layout"] = style.reference(), layout.reference()
		v.controls = append(v.controls, v.open(s, func(m *model, r request) comm.Task { return p.move(i, m, attribute, r) }))
	}
	announce := sync.OnceFunc(func() { early(v.form()) })
	out := &sheet{preview: func(outputs []state) {
		p.preview(outputs)
		announce()
	}}
	err := spec.Run(ctx, first, out)
	out.finish(err)
	p.show(out)
	return append(out.plain(), v.form()), err
}

// move is called as a message arrives, so that it can stop a run that it makes stale.
func (p *panel) move(control int, m *model, attribute string, r request) comm.Task {
	c := p.spec.Controls[control]
	value, ok := readValue(c, r.State[attribute])
	if r.Method != "update" || !ok {
		return nil
	}
	echo := func(context.Context) { m.echo(state{attribute: wireValue(c, value)}) }
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.values[control] == value {
		return echo
	}
	p.values[control] = value
	values, turn := slices.Clone(p.values), p.view.turns.supersede()
	return func(ctx context.Context) {
		echo(ctx)
		p.redraw(ctx, turn, values)
	}
}

func (p *panel) redraw(ctx context.Context, turn int, values []float64) {
	out := &sheet{preview: p.preview}
	completed := false
	newest := p.view.turns.take(ctx, turn, func(ctx context.Context) {
		out.finish(p.spec.Run(ctx, values, out))
		completed = ctx.Err() == nil
	})
	if newest || completed {
		p.show(out)
	}
}

func (p *panel) preview(outputs []state) {
	p.view.setLog(outputs)
	p.view.arrange()
}

func (p *panel) show(out *sheet) {
	log, picture := out.split()
	p.view.setLog(log)
	p.view.setPicture(picture)
}
