package display

import (
	"context"
	"fmt"
	"html"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// redrawEvery keeps a tight loop from flooding the notebook.
const redrawEvery = 100 * time.Millisecond

// Bar is a progress bar for a loop. It is safe for concurrent use.
type Bar struct {
	mu     sync.Mutex
	status status
	drawn  time.Time
	output Output
}

// Progress returns a bar for a loop of total steps, or of an unknown number if
// total is 0. It appears at the first Step. Outside a notebook it is drawn on
// standard error.
func Progress(label string, total int) *Bar {
	return &Bar{status: status{label: label, total: max(total, 0), start: time.Now()}}
}

// Step records that one more step has finished.
func (b *Bar) Step() { b.StepContext(context.Background()) }

// StepContext is [Bar.Step] on the context's frontend.
func (b *Bar) StepContext(ctx context.Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.status.done++
	if b.status.done == b.status.total || time.Since(b.drawn) >= redrawEvery {
		b.draw(ctx)
	}
}

// Done ends the bar at the steps taken so far. Only a loop that stops early, or
// that had no total, needs to call it.
func (b *Bar) Done() { b.DoneContext(context.Background()) }

// DoneContext is [Bar.Done] on the context's frontend.
func (b *Bar) DoneContext(ctx context.Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.status.done != b.status.total {
		b.status.total = b.status.done
		b.draw(ctx)
	}
}

// String returns the bar as one line of text.
func (b *Bar) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.status.bundle(time.Now())[0].Data)
}

func (b *Bar) draw(ctx context.Context) {
	b.drawn = time.Now()
	bundle := b.status.bundle(b.drawn)
	if w := watcherOf(ctx); w != nil {
		w.follow(b, b.status.done != b.status.total)
		_ = b.output.replace(ctx, bundle) // fails only after an interrupt
		return
	}
	fmt.Fprintf(os.Stderr, "\r%-72s", bundle[0].Data)
	if b.status.done == b.status.total {
		fmt.Fprintln(os.Stderr)
	}
}

// leave redraws a bar that its cell has left unfinished, without a forecast.
func (b *Bar) leave(out lang.Frontend, interrupted bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	last := b.status
	if last.ending = locale.Text("unfinished"); interrupted {
		last.ending = locale.Text("interrupted")
	}
	if b.output.id != "" {
		out.Update(last.bundle(time.Now()), b.output.id)
	}
}

// status is what a progress bar says.
type status struct {
	label       string
	done, total int
	start       time.Time
	ending      string // why it has stopped short, if it has
}

func (s status) bundle(now time.Time) lang.Bundle {
	const cells = 20
	elapsed := now.Sub(s.start).Round(time.Second / 10)
	detail := fmt.Sprintf("%d, %v", s.done, elapsed)
	gauge, value := "", ""
	if s.total > 0 {
		done := min(max(s.done, 0), s.total)
		share := float64(done) / float64(s.total)
		detail = fmt.Sprintf("%d/%d, %v", s.done, s.total, elapsed)
		if done > 0 && done < s.total && elapsed > time.Second && s.ending == "" {
			detail += locale.Sprintf(", %v left", time.Duration(float64(elapsed)*(1-share)/share).Round(time.Second))
		}
		filled := int(share * cells)
		gauge = "[" + strings.Repeat("#", filled) + strings.Repeat("-", cells-filled) + "] "
		value = fmt.Sprintf(` value="%d" max="%d"`, done, s.total)
	}
	if s.ending != "" {
		detail += ", " + s.ending
		if s.total == 0 {
			value = ` value="0"` // or it would go on moving
		}
	}
	return lang.Bundle{
		textForm(mimeText, s.label+" "+gauge+detail),
		textForm(mimeHTML, fmt.Sprintf(
			`<div class="tex2jax_ignore mathjax_ignore">%s <progress%s style="width:16em;vertical-align:middle"></progress> %s</div>`,
			html.EscapeString(s.label), value, detail)),
	}
}
