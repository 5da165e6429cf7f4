package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

func (b *builder) builtin(name string, c *ssa.CallCommon) []expr {
	args := c.Args
	one := func(e expr) []expr { return []expr{e} }
	switch name {
	case "len", "cap":
		return one(b.size(name, args[0]))
	case "append":
		return one(b.appendTo(args[0], args[1]))
	case "copy":
		return one(b.copyTo(args[0], args[1]))
	case "clear":
		b.clear(args[0])
	case "delete":
		b.mapDelete(args[0], args[1])
	case "close":
		ops, _, key := b.channel(args[0])
		b.runtime("Channel.Close"+key, ops.Close, b.use(args[0]))
	case "min", "max":
		return one(b.extreme(name, b.useAll(args...)))
	case "real", "imag", "complex":
		return b.numeric(name, b.useAll(args...)...)
	case "panic":
		b.runtime("Panic", b.machine.Panic, b.use(args[0]))
	case "recover":
		return b.runtime("Recover", b.machine.Recover)
	case "print", "println":
		b.print(name == "println", args)
	case "ssa:deferstack":
		if b.out.Defers == nil {
			return one(null())
		}
		return one(b.defers)
	case "ssa:wrapnilchk":
		pointer := b.hold(b.use(args[0]))
		b.when(operate(pointer, token.EQL, null()), func() { b.panics("PanicNilReceiver", rt.PanicNilReceiver, b.useAll(args[1:]...)...) })
		pointer.nonNil = true
		return one(pointer)
	default:
		return one(b.unsafe(name, c))
	}
	return nil
}

func (b *builder) size(name string, v ssa.Value) expr {
	switch t := v.Type().Underlying().(type) {
	case *types.Chan:
		ops, _, key := b.channel(v)
		return b.runtime("Channel."+name+key, map[string]func(unsafe.Pointer) int{"len": ops.Len, "cap": ops.Cap}[name], b.use(v))[0]
	case *types.Map:
		return load(length(b.view(b.use(v), reflect.TypeFor[map[int]int]())))
	case *types.Array:
		b.simple(b.use(v))
		return integer(int(t.Len()))
	case *types.Pointer:
		b.simple(b.use(v))
		return integer(int(arrayOf(v).Len()))
	}
	x := b.unconstant(b.use(v))
	e := derive(&form.Len{X: x.node, Cap: name == "cap"}, x)
	if e.reads {
		e.loads = append(e.loads, token.NoPos) // the compiler keeps it in order, like a call
	}
	return e
}

func (b *builder) copyTo(dst, src ssa.Value) expr {
	to, from, n := b.hold(b.use(dst)), b.use(src), b.newVar(intType)
	if from.typ.Kind() == reflect.Slice {
		from = b.view(from, to.typ)
	}
	from = b.hold(from)
	b.store(n, derive(&form.Copy{To: to.node, From: from.node}, to, from))
	return n
}

func (b *builder) clear(v ssa.Value) {
	x := b.hold(b.use(v))
	if x.typ.Kind() != reflect.Slice {
		m := b.mapType(v.Type())
		b.runtime("Map.Clear "+m.key, m.host.Clear, x)
		return
	}
	elem := abi.LayoutOf(x.typ.Elem())
	clearSlice := &form.HostFunc{Key: "clear " + x.typ.String(), Name: "clear", Pointer: abi.FuncPointer(reflect.ValueOf(elem.Clear))}
	b.emitCall(clearSlice, reflect.FuncOf([]reflect.Type{x.typ}, nil, false), []expr{x})
}

// numerics holds the builtins that are no expression of package form, by name and operand type.
var numerics = map[string]any{
	"min float32": func(a, b float32) float32 { return min(a, b) }, "min float64": func(a, b float64) float64 { return min(a, b) },
	"max float32": func(a, b float32) float32 { return max(a, b) }, "max float64": func(a, b float64) float64 { return max(a, b) },
	"real complex64": func(z complex64) float32 { return real(z) }, "real complex128": func(z complex128) float64 { return real(z) },
	"imag complex64": func(z complex64) float32 { return imag(z) }, "imag complex128": func(z complex128) float64 { return imag(z) },
	"complex float32": func(a, b float32) complex64 { return complex(a, b) },
	"complex float64": func(a, b float64) complex128 { return complex(a, b) },
}

func (b *builder) numeric(name string, operands ...expr) []expr {
	key := name + " " + operands[0].typ.String()
	return b.intrinsic(key, name, numerics[key], operands...)
}

func (b *builder) extreme(name string, operands []expr) expr {
	best := b.newVar(operands[0].typ)
	b.compute(best, operands[0])
	for _, x := range operands[1:] {
		if kind := x.typ.Kind(); kind == reflect.Float32 || kind == reflect.Float64 {
			best = b.numeric(name, best, x)[0] // NaN and the sign of zero have their own rules
		} else {
			b.when(operate(x, map[string]token.Token{"min": token.LSS, "max": token.GTR}[name], best), func() { b.compute(best, x) })
		}
	}
	return best
}

func (b *builder) print(line bool, args []ssa.Value) {
	text := func(s string) { b.runtime("Print", rt.PrintText, literal(reflect.ValueOf(s))) }
	for i, x := range b.useAll(args...) {
		if line && i > 0 {
			text(" ")
		}
		b.runtime("Print "+x.typ.String(), rt.Printer(x.typ), b.box(x))
	}
	if line {
		text("\n")
	}
}

func (b *builder) unsafe(name string, c *ssa.CallCommon) expr {
	args := b.useAll(c.Args...)
	switch name {
	case "Add":
		return b.intrinsic("unsafe.Add", "unsafe.Add", func(p unsafe.Pointer, n int) unsafe.Pointer { return unsafe.Add(p, n) },
			args[0], b.convert(args[1], intType))[0]
	case "Slice":
		size := integer(int(b.pointeeOf(c.Args[0]).Size()))
		return b.runtime("unsafe.Slice", rt.UnsafeSlice, args[0], b.convert(args[1], intType), size)[0]
	case "String":
		return b.runtime("unsafe.String", func(p *byte, n int) string { return unsafe.String(p, n) }, args[0], b.convert(args[1], intType))[0]
	case "SliceData", "StringData":
		return b.view(args[0], erase.Pointer)
	case "Sizeof":
		return literal(reflect.ValueOf(args[0].typ.Size()))
	case "Alignof":
		return literal(reflect.ValueOf(uintptr(args[0].typ.Align())))
	}
	panic("unknown builtin " + name)
}
