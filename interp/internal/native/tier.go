// Package native compiles lowered functions with the Go toolchain and loads
// them as plugins. It builds in the background, and lets running calls move
// over at their next loop head.
//
// A plugin imports nothing of the kernel. It is handed every variable and
// function that it needs as a value, so it works with any build of the host.
package native

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
	"github.com/eigenbook/eigenbook/interp/internal/toolchain"
)

// sessions keeps two sessions of one process from sharing a plugin and its variables.
var sessions atomic.Int32

// Tier is the native tier of one session.
type Tier struct {
	machine *rt.Machine
	session int
	failed  func(error)
	ctx     context.Context
	cancel  context.CancelFunc
	frames  sync.Map // a function's file name in a plugin to its file

	mu       sync.Mutex
	building chan struct{}       // closed when the build in progress ends
	broken   error               // why builds have been given up
	loaded   map[string]linkFunc // by digest
	roots    map[shape]bool      // of the loaded plugins
}

// file is what the lines of one function in a plugin stand for.
type file struct {
	fn    *form.Func
	lines []form.Stmt
}

// New returns a tier that calls failed, once, if a build in the background fails
// on a machine that was set up for builds.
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
	t.Await(context.Background())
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

// Reuse installs the plugin that an equal function has had built, if there is one.
func (t *Tier) Reuse(root *form.Func) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.roots[shapeOf(root)] {
		return
	}
	u := gather([]*form.Func{root}, nil)
	if source := u.print(t.session); t.loaded[source.digest] != nil {
		t.installLocked(u, source, t.loaded[source.digest])
	}
}

// shape is a quick way to tell most functions apart.
type shape struct{ statements, variables int }

func shapeOf(f *form.Func) shape { return shape{f.Size(), len(f.Vars)} }

// Await waits for the build in progress.
func (t *Tier) Await(ctx context.Context) {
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

// Start builds some functions in the background, with all that they call, unless a build is in progress.
func (t *Tier) Start(roots []*form.Func) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.building != nil || t.broken != nil {
		return
	}
	u, done := gather(roots, nil), make(chan struct{})
	t.building = done
	go func() {
		defer close(done)
		_, unavailable := toolchain.Find()
		err := t.build(t.ctx, u)
		_, upgraded := errors.AsType[*toolchain.ReleaseError](err)
		if err != nil && (unavailable == nil || upgraded) && t.ctx.Err() == nil {
			t.failed(err)
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		t.building, t.broken = nil, err
	}()
}

// Compile compiles some functions, and the functions of some slots, with all that they call.
func (t *Tier) Compile(ctx context.Context, roots []*form.Func, slots []*form.Slot) error {
	t.Await(ctx)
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

// linkFunc gives a plugin the host's pointers and functions. It returns each
// function and its resumption, and the flag that ends the plugin's direct calls.
type linkFunc = func(values []unsafe.Pointer) (funcs []unsafe.Pointer, resumes []func(int, []unsafe.Pointer), stale *bool)

func (t *Tier) installLocked(u *unit, source *source, link linkFunc) {
	funcs, resumes, stale := link(source.linked(t.machine))
	for i, f := range u.funcs {
		t.frames.Store(source.fileName(i), file{f, source.lines[i]})
		f.Compiled.Store(&form.Compiled{Code: funcs[i], Resume: resumes[i]})
	}
	redefined := false
	for slot, f := range u.slots {
		if slot.Func != f {
			redefined = true
			continue
		}
		abi.Poke(&slot.Code, f.Compiled.Load().Code)
		if !slices.Contains(slot.Inliners, stale) {
			slot.Inliners = append(slot.Inliners, stale)
		}
	}
	abi.Poke(stale, redefined)
	t.machine.Alert()
}

// Locate maps a compiled frame to its function and statement.
func (t *Tier) Locate(frame runtime.Frame) (*form.Func, form.Stmt) {
	found, _ := t.frames.Load(frame.File)
	f, _ := found.(file)
	if frame.Line < 1 || frame.Line > len(f.lines) {
		return f.fn, nil
	}
	return f.fn, f.lines[frame.Line-1]
}

func (s *source) fileName(function int) string {
	return "/cell/" + s.digest + "/" + strconv.Itoa(function)
}
