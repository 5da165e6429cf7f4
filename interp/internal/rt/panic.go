package rt

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
)

// panicking is a panic and where it began.
type panicking struct {
	value     any
	from      []position
	recovered bool
}

// Defers is the stack of one call's deferred calls.
type Defers struct{ calls []func() }

// NewDefers returns an empty stack.
func NewDefers() *Defers { return new(Defers) }

// Push defers a call.
func (d *Defers) Push(call func()) { d.calls = append(d.calls, call) }

func (d *Defers) pop() func() {
	if d == nil || len(d.calls) == 0 {
		return nil
	}
	call := d.calls[len(d.calls)-1]
	d.calls = d.calls[:len(d.calls)-1]
	return call
}

// Run makes the deferred calls of a function that is returning.
func (d *Defers) Run() {
	for call := d.pop(); call != nil; call = d.pop() {
		call()
	}
}

// Panic is the builtin panic.
func (m *Machine) Panic(value any) {
	m.current().inFlight = nil
	panic(value)
}

// caught is given what Go's recover returned, while the stack still shows the cause.
func (g *goroutine) caught(value any) *panicking {
	if value == nil {
		return nil
	}
	if g.inFlight != nil && abi.InterfaceOf(g.inFlight.value) == abi.InterfaceOf(value) {
		return g.inFlight
	}
	return &panicking{value: value, from: g.positions()}
}

func (g *goroutine) rethrow(p *panicking) {
	g.inFlight = p
	panic(p.value)
}

func (g *goroutine) try(f func()) (p *panicking) {
	defer func() { p = g.caught(recover()) }()
	f()
	return nil
}

// Unwind ends a compiled call that has deferred calls, given what Go's recover
// returned. It reports whether one of them recovered from a panic.
func (m *Machine) Unwind(d *Defers, value any) (recovered bool) {
	if value == nil && (d == nil || len(d.calls) == 0) {
		return false
	}
	g := m.current()
	if p := g.unwind(d, g.caught(value)); p != nil {
		g.rethrow(p)
	}
	return value != nil
}

// unwind makes the deferred calls during a panic, or during a Goexit if p is
// nil. It returns the panic that remains.
func (g *goroutine) unwind(d *Defers, p *panicking) *panicking {
	if g.stop.Load() == abruptly {
		return p
	}
	finished := false
	defer func() {
		if !finished {
			g.unwind(d, nil) // one of the calls ran Goexit
		}
	}()
	for call := d.pop(); call != nil; call = d.pop() {
		g.unwinding.Store(p != nil)
		if next := g.deferred(call, p); next != nil {
			p = next
		} else if p != nil && p.recovered {
			p, g.inFlight = nil, nil
		}
	}
	g.unwinding.Store(p != nil)
	finished = true
	return p
}

// deferred marks, on Go's stack, the place from which recover counts frames.
//
//go:noinline
func (g *goroutine) deferred(call func(), p *panicking) *panicking {
	outer := g.handling
	g.handling = p
	defer func() { g.handling = outer }()
	return g.try(call)
}

// Recover is the builtin recover.
func (m *Machine) Recover() any {
	g := m.current()
	if g.handling == nil || g.handling.recovered || g.handling.value == (guestStop{}) || !g.calledByPanic() {
		return nil
	}
	g.handling.recovered = true
	return g.handling.value
}

// describePanic words a panic as a compiled program does.
func describePanic(value any) string {
	switch v := value.(type) {
	case error:
		return "panic: " + v.Error()
	case fmt.Stringer:
		return "panic: " + v.String()
	}
	switch t := reflect.TypeOf(value); {
	case t.PkgPath() == "":
		return fmt.Sprintf("panic: %v", value)
	case t.Kind() == reflect.String:
		return fmt.Sprintf("panic: %v(%q)", t, value)
	case t.Kind() <= reflect.Complex128:
		return fmt.Sprintf("panic: %v(%v)", t, value)
	}
	return fmt.Sprintf("panic: %#v", value)
}

type runtimeError string

func (e runtimeError) Error() string { return string(e) }
func (runtimeError) RuntimeError()   {}

// PanicNil raises the panic of a nil dereference.
func PanicNil() {
	panic(runtimeError("runtime error: invalid memory address or nil pointer dereference"))
}

// NotNil returns a pointer that is about to be followed, or panics.
func NotNil(p unsafe.Pointer) unsafe.Pointer {
	if p == nil {
		PanicNil()
	}
	return p
}

// PanicShift raises the panic of a negative shift count.
func PanicShift() { panic(runtimeError("runtime error: negative shift amount")) }

// PanicNilMap raises the panic of a store into a nil map.
func PanicNilMap() { panic(runtimeError("assignment to entry in nil map")) }

// PanicNilReceiver raises the panic of a value method called through a nil pointer.
func PanicNilReceiver(typ, method string) {
	panic(runtimeError(fmt.Sprintf("value method %s.%s called using nil *%s pointer", typ, method, strings.TrimPrefix(typ, "main."))))
}

// PanicArrayLength raises the panic of a conversion from too short a slice.
func PanicArrayLength(have, want int) {
	panic(runtimeError(fmt.Sprintf(
		"runtime error: cannot convert slice with length %d to array or pointer to array with length %d", have, want)))
}

// CheckIndex panics as s[i] does for a sequence of the given length.
func CheckIndex[I int | uint64](i I, length int) { _ = make([]struct{}, length)[i] }

// CheckSlice panics as x[low:high] does, or x[low:high:max] if it has three
// bounds. The room is a slice's capacity, or else the length of x.
func CheckSlice(kind reflect.Kind, room int, bounds []int) {
	switch nothing := make([]struct{}, room); {
	case len(bounds) == 3 && kind == reflect.Array && bounds[2] > room:
		panic(runtimeError(fmt.Sprintf("runtime error: slice bounds out of range [::%d] with length %d", bounds[2], room)))
	case len(bounds) == 3:
		_ = nothing[bounds[0]:bounds[1]:bounds[2]]
	case kind == reflect.Slice:
		_ = nothing[bounds[0]:bounds[1]]
	default: // the message speaks of a length
		_ = (*(*string)(unsafe.Pointer(&nothing)))[bounds[0]:bounds[1]]
	}
}
