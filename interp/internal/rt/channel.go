package rt

import (
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
)

// Channel performs the operations of channels with one element type. Elements
// are passed by address.
type Channel struct {
	m   *Machine
	typ reflect.Type
}

// Channel returns the operations for an erased element type.
func (m *Machine) Channel(elem reflect.Type) Channel {
	return Channel{m, reflect.ChanOf(reflect.BothDir, elem)}
}

func (c Channel) value(ch unsafe.Pointer) reflect.Value { return abi.Reinterpret(c.typ, ch) }

// Make is the builtin make.
func (c Channel) Make(size int) unsafe.Pointer {
	bytes := float64(size) * float64(c.typ.Elem().Size())
	if size < 0 || bytes > 1<<48 {
		panic(runtimeError("makechan: size out of range"))
	}
	c.m.Reserve(bytes, "make")
	return reflect.MakeChan(c.typ, size).UnsafePointer()
}

// Len is the builtin len.
func (c Channel) Len(ch unsafe.Pointer) int { return c.value(ch).Len() }

// Cap is the builtin cap.
func (c Channel) Cap(ch unsafe.Pointer) int { return c.value(ch).Cap() }

// Close is the builtin close.
func (c Channel) Close(ch unsafe.Pointer) { c.value(ch).Close() }

// Send is a send statement.
func (c Channel) Send(ch, elem unsafe.Pointer) {
	v := reflect.NewAt(c.typ.Elem(), elem).Elem()
	if !c.value(ch).TrySend(v) {
		c.m.await(reflect.SelectCase{Dir: reflect.SelectSend, Chan: c.value(ch), Send: v})
	}
}

// Receive is a receive expression.
func (c Channel) Receive(ch unsafe.Pointer) (unsafe.Pointer, bool) {
	v, ok := c.value(ch).TryRecv()
	if !v.IsValid() {
		_, v, ok = c.m.await(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: c.value(ch)})
	}
	return addressOf(v), ok
}

// Case is one communication of a select statement.
type Case struct {
	Channel Channel
	Send    bool
}

// Select returns a select statement. Its operands are an array with each
// case's channel and the address of what it sends. The default case is -1.
func (m *Machine) Select(cases []Case, blocking bool) func(operands unsafe.Pointer) (int, bool, unsafe.Pointer) {
	return func(operands unsafe.Pointer) (chosen int, ok bool, received unsafe.Pointer) {
		list := make([]reflect.SelectCase, len(cases), len(cases)+1)
		for i, words := range unsafe.Slice((*[2]unsafe.Pointer)(operands), len(cases)) {
			c := cases[i].Channel
			list[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: c.value(words[0])}
			if cases[i].Send {
				list[i].Dir, list[i].Send = reflect.SelectSend, reflect.NewAt(c.typ.Elem(), words[1]).Elem()
			}
		}
		var v reflect.Value
		if blocking {
			chosen, v, ok = m.await(list...)
		} else if chosen, v, ok = reflect.Select(append(list, reflect.SelectCase{Dir: reflect.SelectDefault})); chosen == len(cases) {
			chosen = -1
		}
		if v.IsValid() {
			received = addressOf(v)
		}
		return chosen, ok, received
	}
}

// await is a blocking select that also ends when the goroutine is stopped.
func (m *Machine) await(cases ...reflect.SelectCase) (chosen int, v reflect.Value, ok bool) {
	g := m.current()
	if g == nil {
		return reflect.Select(cases)
	}
	defer m.lendMaps()()
	g.idle.Store(true)
	chosen, v, ok = reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(g.ctx.Done())}))
	g.idle.Store(false)
	if chosen == len(cases) {
		g.exit()
	}
	g.checkStop() // the deferred calls of another stopped goroutine may have woken this one
	return chosen, v, ok
}

// addressOf returns the address of a copy of v.
func addressOf(v reflect.Value) unsafe.Pointer {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p.UnsafePointer()
}
