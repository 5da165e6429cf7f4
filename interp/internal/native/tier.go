// Package native compiles lowered functions with the Go toolchain and loads
// them as plugins. It watches where interpreted time goes, builds in the
// background, and lets running calls move over at their next loop head.
//
// A plugin imports nothing of the kernel. It is handed every variable and
// function that it needs as a value, so it works with any build of the host.
package native

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
	"github.com/eigenbook/eigenbook/interp/internal/toolchain"
)

// hotAfter is how long a cell interprets before a build starts.
const hotAfter = 24 * time.Millisecond

// sessions keeps two sessions of one process from sharing a plugin and its variables.
var sessions atomic.Int32

// Tier is the native tier of one session.
type Tier struct {
	machine *rt.Machine
	session int
	failed  func(error)
	ctx     context.Context
	cancel  context.CancelFunc
	frames  sync.Map // a function's file name in a plugin to its *form.Func

	mu        sync.Mutex
	automatic bool
	pulses    int
	building  chan struct{}       // closed when the build in progress ends
	broken    error               // why builds have been given up
	loaded    map[string]linkFunc // by digest
	roots     map[shape]bool      // of the loaded plugins
}

// New returns a tier that calls failed, once, if a build in the background fails.
func New(failed func(error)) *Tier {
	t := &Tier{failed: failed, session: int(sessions.Add(1)), loaded: map[string]linkFunc{}, roots: map[shape]bool{}}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	return t
}

// Attach gives the tier the machine that it compiles for.
func (t *Tier) Attach(m *rt.Machine) { t.machine = m }

// Close stops any build.
func (t *Tier) Close() {
	t.cancel()
	t.awaitBuild(context.Background())
}

// Begin starts a cell, whose hot functions are compiled if automatic is set.
func (t *Tier) Begin(automatic bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.automatic, t.pulses = automatic, 0
}

// Define gives a slot a new function, and the code that interprets it.
func (t *Tier) Define(slot *form.Slot, f *form.Func, interpreted unsafe.Pointer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	slot.Func = f
	abi.Poke(&slot.Code, interpreted)
	for _, stale := range slot.Inliners {
		abi.Poke(stale, true)
	}
	slot.Inliners = nil
}

// Sample notes the interpreted calls that were running at one pulse.
func (t *Tier) Sample(stack []*form.Func) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pulses++
	switch {
	case !t.automatic || stack[len(stack)-1].Compiled.Load() != nil:
	case t.pulses == 1 && t.roots[shapeOf(stack[0])]:
		// A cell that is run again need not prove itself hot again.
		u := gather(stack, nil)
		if source := u.print(t.session); t.loaded[source.digest] != nil {
			t.installLocked(u, source, t.loaded[source.digest])
		}
	case time.Duration(t.pulses)*rt.Pulse >= hotAfter:
		t.startLocked(stack)
	}
}

// shape is a quick way to tell most functions apart.
type shape struct{ statements, variables, symbols int }

func shapeOf(f *form.Func) shape { return shape{len(f.Body), len(f.Vars), len(f.Symbols)} }

// Await compiles f now, if that is possible.
func (t *Tier) Await(ctx context.Context, f *form.Func) {
	for range 2 { // a build in progress may not include f
		t.mu.Lock()
		if f.Compiled.Load() == nil {
			t.startLocked([]*form.Func{f})
		}
		t.mu.Unlock()
		t.awaitBuild(ctx)
	}
}

func (t *Tier) awaitBuild(ctx context.Context) {
	t.mu.Lock()
	building := t.building
	t.mu.Unlock()
	if building != nil {
		select {
		case <-building:
		case <-ctx.Done():
		}
	}
}

func (t *Tier) startLocked(roots []*form.Func) {
	if !t.automatic || t.building != nil || t.broken != nil {
		return
	}
	u, done := gather(roots, nil), make(chan struct{})
	t.building = done
	go func() {
		defer close(done)
		_, unavailable := toolchain.Find()
		err := t.build(t.ctx, u)
		if err != nil && unavailable == nil && t.ctx.Err() == nil {
			t.failed(err)
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		t.building, t.broken, t.pulses = nil, err, 0
	}()
}

// Compile compiles some functions, and the functions of some slots, with all that they call.
func (t *Tier) Compile(ctx context.Context, roots []*form.Func, slots []*form.Slot) error {
	t.awaitBuild(ctx)
	t.mu.Lock()
	u := gather(roots, slots)
	t.mu.Unlock()
	if len(u.funcs) == 0 {
		return nil
	}
	return t.build(ctx, u)
}

func (t *Tier) build(ctx context.Context, u *unit) error {
	tools, err := toolchain.Find()
	if err != nil {
		return err
	}
	source := u.print(t.session)
	plugin, err := tools.Build(ctx, map[string][]byte{"cell.go": source.text})
	if err != nil {
		return err
	}
	symbol, err := plugin.Lookup("Link")
	if err != nil {
		return err
	}
	link, ok := symbol.(linkFunc)
	if !ok {
		return fmt.Errorf("the plugin's Link has type %T", symbol)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.loaded[source.digest], t.roots[shapeOf(u.funcs[0])] = link, true
	t.installLocked(u, source, link)
	return nil
}

// linkFunc gives a plugin the addresses of its symbols' values. It returns each
// function and its resumption, and the flag that ends the plugin's direct calls.
type linkFunc = func(values []unsafe.Pointer) (funcs []any, resumes []func(int, []unsafe.Pointer), stale *bool)

func (t *Tier) installLocked(u *unit, source *source, link linkFunc) {
	funcs, resumes, stale := link(source.addresses(t.machine))
	for i, f := range u.funcs {
		t.frames.Store(source.fileName(i), f)
		code := abi.Reinterpret(f.Signature(0), abi.FuncPointer(reflect.ValueOf(funcs[i])))
		f.Compiled.Store(&form.Compiled{Call: code, Resume: resumes[i]})
	}
	redefined := false
	for slot, f := range u.slots {
		if slot.Func != f {
			redefined = true
			continue
		}
		abi.Poke(&slot.Code, abi.FuncPointer(f.Compiled.Load().Call))
		if !slices.Contains(slot.Inliners, stale) {
			slot.Inliners = append(slot.Inliners, stale)
		}
	}
	abi.Poke(stale, redefined)
	abi.Poke(&t.machine.Attention, true)
}

// Locate maps a compiled frame to its function and statement.
func (t *Tier) Locate(frame runtime.Frame) (*form.Func, int) {
	if f, ok := t.frames.Load(frame.File); ok {
		return f.(*form.Func), frame.Line - 1
	}
	return nil, 0
}

func (s *source) fileName(function int) string {
	return "/cell/" + s.digest + "/" + strconv.Itoa(function)
}
