package rt

import (
	"context"
	"fmt"
	"go/token"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

type noTiers struct{}

func (noTiers) Sample([]*form.Func)                          {}
func (noTiers) Await(context.Context, []*form.Func)          {}
func (noTiers) Locate(runtime.Frame) (*form.Func, form.Stmt) { return nil, nil }

// calls is an activation whose innermost call runs body.
type calls struct {
	stack []call // outermost first
	body  func()
	// recoveredIn is the call that went on after a recovery.
	recoveredIn string
}

type call struct {
	name   string
	defers []func()
}

func (c *calls) Run() {
	if c.recoveredIn == "" {
		c.body()
	}
}

func (c *calls) Calls(yield func(*form.Func, form.Stmt) bool) {
	for i, call := range slices.Backward(c.stack) {
		if !yield(&form.Func{Name: call.name}, &form.Loop{Pos: token.Pos(i + 1)}) {
			return
		}
	}
}

func (c *calls) Defers() *Defers {
	top := &c.stack[len(c.stack)-1]
	d := &Defers{top.defers}
	top.defers = nil
	return d
}

func (c *calls) Recover() { c.recoveredIn = c.stack[len(c.stack)-1].name }

func (c *calls) Abandon() bool {
	c.stack = c.stack[:len(c.stack)-1]
	return len(c.stack) > 0
}

func run(ctx context.Context, m *Machine, c *calls) *Failure {
	return m.Run(ctx, Job{Main: func() { m.Thread().Activate(c) }, Stuck: func() {}})
}

// within runs body as a lowered function.
func within(m *Machine, body func()) {
	m.Thread().Activate(&calls{stack: []call{{name: "inner"}}, body: body})
}

func TestPanicRunsDeferredCallsInsideOut(t *testing.T) {
	m, log := New(noTiers{}), ""
	note := func(s string) func() { return func() { log += s } }
	failure := run(t.Context(), m, &calls{
		stack: []call{{"f", []func(){note("d"), note("c")}}, {"g", nil}, {"h", []func(){note("b"), note("a")}}},
		body:  func() { within(m, func() { panic("boom") }) },
	})
	var names []string
	for _, call := range failure.Trace {
		names = append(names, call.Func)
	}
	if got, want := fmt.Sprint(failure.Message, names, log), "panic: boom[inner h g f]abcd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTheDeferredFunctionItselfRecovers(t *testing.T) {
	m := New(noTiers{})
	var nested, direct any
	c := &calls{body: func() { panic("boom") }, stack: []call{
		{"f", nil},
		{"g", []func(){func() { within(m, func() { direct = m.Recover() }) }}},
		{"h", []func(){func() { within(m, func() { within(m, func() { nested = m.Recover() }) }) }}},
	}}
	if failure := run(t.Context(), m, c); failure != nil || nested != nil || direct != "boom" || c.recoveredIn != "g" {
		t.Errorf("failed with %v; recovered %v and %v, in %q", failure, nested, direct, c.recoveredIn)
	}
}

func TestGoexitInADeferredCallRunsTheOuterOnes(t *testing.T) {
	m, ran := New(noTiers{}), false
	run(t.Context(), m, &calls{body: runtime.Goexit, stack: []call{{"f", []func(){func() { ran = true }}}, {"g", []func(){runtime.Goexit}}}})
	if !ran {
		t.Error("the outer deferred call was lost")
	}
}

func TestInterruptCannotBeRecovered(t *testing.T) {
	m := New(noTiers{})
	ctx, cancel := context.WithCancel(t.Context())
	c := &calls{stack: []call{{"f", []func(){func() { within(m, func() { m.Recover() }) }}}}, body: func() {
		for cancel(); ; runtime.Gosched() {
			m.Thread().Poll()
		}
	}}
	if failure := run(ctx, m, c); failure == nil || failure.Kind != Interrupted || c.recoveredIn != "" || len(failure.Trace) != 1 {
		t.Errorf("failed with %+v, and went on in %q", failure, c.recoveredIn)
	}
}

func TestFramesOnTheHeapCountAsStack(t *testing.T) {
	m := New(noTiers{})
	for frames, overflows := range map[uintptr]bool{maxStack / 2: false, maxStack: true} {
		failure := run(t.Context(), m, &calls{stack: []call{{name: "f"}}, body: func() { m.Thread().CheckDepth(frames) }})
		if (failure != nil && failure.Kind == Overflowed) != overflows {
			t.Errorf("%d bytes of frames gave %+v", frames, failure)
		}
	}
}

func panicOf(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestCheckSliceUsesTheCompilersWords(t *testing.T) {
	s, text := make([]int, 2, 3), "abc"
	for n := range 6 * 6 * 6 {
		low, high, limit := n%6-1, n/6%6-1, n/36-1
		for i, pair := range [][2]func(){
			{func() { _ = s[low:high] }, func() { CheckSlice(reflect.Slice, 3, []int{low, high}) }},
			{func() { _ = s[low:high:limit] }, func() { CheckSlice(reflect.Slice, 3, []int{low, high, limit}) }},
			{func() { _ = text[low:high] }, func() { CheckSlice(reflect.String, 3, []int{low, high}) }},
			{func() { _ = (*[3]int)(s[:3])[low:high:limit] }, func() { CheckSlice(reflect.Array, 3, []int{low, high, limit}) }},
		} {
			if want, got := panicOf(pair[0]), panicOf(pair[1]); got != want {
				t.Fatalf("form %d, [%d:%d:%d]: got %q, want %q", i, low, high, limit, got, want)
			}
		}
	}
}

func TestConversionRoundsOnce(t *testing.T) {
	// By way of a float64, this would be a tie, and would round down.
	from, to := int64(1<<60+1<<36+1), float32(0)
	Conversion(reflect.TypeOf(from), reflect.TypeOf(to))(unsafe.Pointer(&to), unsafe.Pointer(&from))
	if want := float32(math.Ldexp(1, 60) + math.Ldexp(1, 37)); to != want {
		t.Errorf("got %x, want %x", to, want)
	}
}

func TestUnhashableKeyLeavesTheMapUnlocked(t *testing.T) {
	m, table := New(noTiers{}), map[any]int{}
	m.Threaded = true
	ops, pointer := m.Map(reflect.TypeOf(table)), reflect.ValueOf(table).UnsafePointer()
	if text := panicOf(func() { ops.Insert(pointer, unsafe.Pointer(new(any([]int{})))) }); text != panicOf(func() { table[[]int{}] = 1 }) {
		t.Errorf("got %q", text)
	}
	if !m.lockOf(pointer).TryLock() {
		t.Error("the map is still locked")
	}
}
