package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// channel returns the operations of a channel, its erased element type, and a key for them.
func (b *builder) channel(v ssa.Value) (ops rt.Channel, elem reflect.Type, key string) {
	elem = b.eraser.Type(v.Type().Underlying().(*types.Chan).Elem())
	return b.machine.Channel(elem), elem, " " + elem.String()
}

func (b *builder) makeChan(v *ssa.MakeChan) expr {
	ops, _, key := b.channel(v)
	return b.runtime("Channel.Make"+key, ops.Make, b.convert(b.use(v.Size), intType))[0]
}

func (b *builder) send(v *ssa.Send) {
	ops, _, key := b.channel(v.Chan)
	operands := b.useAll(v.Chan, v.X)
	b.runtime("Channel.Send"+key, ops.Send, operands[0], b.box(operands[1]))
}

func (b *builder) receive(v *ssa.UnOp) expr {
	ops, elem, key := b.channel(v.X)
	received := b.runtime("Channel.Receive"+key, ops.Receive, b.use(v.X))
	if v.CommaOk {
		return tuple(b.loadAt(received[0], elem), received[1])
	}
	return b.loadAt(received[0], elem)
}

func (b *builder) selection(v *ssa.Select) expr {
	layout := reflect.ArrayOf(2*len(v.States), erase.Pointer)
	operands := b.allocate(layout)
	word := func(i int) expr { return b.index(b.placeAt(operands, layout), integer(i)) }
	cases := make([]rt.Case, len(v.States))
	key := fmt.Sprint("Select ", v.Blocking)
	for i, state := range v.States {
		ops, _, elemKey := b.channel(state.Chan)
		cases[i] = rt.Case{Channel: ops, Send: state.Dir == types.SendOnly}
		key += fmt.Sprint(elemKey, state.Dir)
		b.compute(word(2*i), b.use(state.Chan))
		if cases[i].Send {
			b.compute(word(2*i+1), b.box(b.use(state.Send)))
		}
	}
	chosen := b.runtime(key, b.machine.Select(cases, v.Blocking), operands)
	parts := chosen[:2:2]
	for i, state := range v.States {
		if !cases[i].Send {
			_, elem, _ := b.channel(state.Chan)
			received := b.newVar(elem)
			b.when(operate(chosen[0], token.EQL, integer(i)), func() { b.compute(received, b.loadAt(chosen[2], elem)) })
			parts = append(parts, received)
		}
	}
	return tuple(parts...)
}
