package kernel

import (
	"crypto/rand"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/internal/widget"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// waitingPanel is a panel whose function will first run when the cell has ended.
type waitingPanel struct {
	bundle lang.Bundle
	id     string // of the output that holds its place, once another has followed it
}

func (o *output) Display(data lang.Bundle, id string) {
	o.unlessSilent(func() { o.display(data, id) })
}

func (o *output) Update(data lang.Bundle, id string) {
	o.unlessSilent(func() { o.update(data, id) })
}

func (o *output) Clear(wait bool) { o.unlessSilent(func() { o.clear(wait) }) }

func (o *output) unlessSilent(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.silent {
		change()
	}
}

func (o *output) display(data lang.Bundle, id string) {
	if len(data) > 0 && data[0].Panel != nil {
		o.panels = append(o.panels, waitingPanel{bundle: data})
		return
	}
	d := &display{origin: o.request.origin}
	if id != "" {
		d = o.kernel.page.add(id, o.request.origin)
	}
	o.add(item{kind: kindDisplay, rich: o.kernel.page.rich(data, d), id: id})
}

func (o *output) update(data lang.Bundle, id string) {
	switch d := o.kernel.page.find(id, o.request.origin); {
	case id == "" || d == nil && data.Spent():
	case d == nil:
		o.display(data, id)
	case data.Spent() && o.shown == 1 && o.panels == nil: // Jupyter removes all of a cell's outputs, or none.
		o.clear(false)
	default:
		o.add(item{kind: kindUpdate, rich: o.kernel.page.rich(data, d), id: id})
	}
}

func (o *output) clear(wait bool) {
	o.panels = nil
	o.add(item{kind: kindClear, wait: wait})
	o.shown = 0
	o.kernel.page.clear(o.request.origin.cell)
}

// rich encodes what an output is to show, with a widget if that is a scene.
func (p *page) rich(data lang.Bundle, d *display) format.Rich {
	if widget.HasScene(data) {
		if d.view == nil {
			d.view = p.stage.NewView(d.cell)
		}
		data = d.view.Show(data)
	}
	return format.NewRich(data)
}

// makeWay is called before each new output. It keeps the waiting panels above it.
func (o *output) makeWay() {
	for i, p := range o.panels {
		if p.id == "" {
			o.panels[i].id = rand.Text()
			o.pending = o.pending.add(item{kind: kindDisplay, rich: format.NewRich(p.bundle), id: o.panels[i].id})
		}
	}
	o.shown++
}

// startPanels runs and shows the panels of a cell that has ended. A function's
// failure fails the cell only if nobody is there to try other values.
func (o *output) startPanels() error {
	o.mu.Lock()
	panels := o.panels
	o.panels = nil
	o.mu.Unlock()
	for _, p := range panels {
		show := func(bundle lang.Bundle) {
			shown := item{kind: kindUpdate, rich: format.NewRich(bundle), id: p.id}
			if p.id == "" {
				p.id = rand.Text()
				shown.kind, shown.id = kindDisplay, p.id
			}
			o.unlessSilent(func() { o.add(shown) })
		}
		view := o.kernel.page.stage.NewView(o.request.origin.cell)
		bundle, err := view.Start(o.request.ctx, p.bundle[0].Panel, func(form lang.Content) { show(append(p.bundle, form)) })
		if err != nil && (!o.allowStdin || o.request.ctx.Err() != nil) {
			return err
		}
		show(bundle)
	}
	return nil
}
