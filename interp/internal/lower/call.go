package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

func (b *builder) callValue(v *ssa.Call) expr {
	b.statement = b.statements[v.Pos()]
	defer func() { b.statement = span{} }()
	results := b.call(&v.Call)
	if b.cell != nil && b.cell.MustSucceed[v.Pos()] {
		err := results[len(results)-1]
		b.when(operate(field(err, 0), token.NEQ, null()), func() { b.runtime("FailWith", b.machine.FailWith, err) })
	}
	if b.cell != nil && b.cell.MustBeRead[v.Pos()] > 0 {
		b.runtime("Assigned", b.machine.Assigned, integer(b.cell.MustBeRead[v.Pos()]), results[len(results)-1])
	}
	return tuple(results...)
}

func (b *builder) call(c *ssa.CallCommon) []expr {
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		return b.builtin(builtin.Name(), c)
	}
	b.guardPromotion(c.Pos())
	if c.IsInvoke() {
		return b.invoke(c)
	}
	fn, static := c.Value.(*ssa.Function)
	if !static {
		return b.callPointer(b.hold(b.use(c.Value)), b.eraser.Signature(withoutReceiver(c.Signature())), b.arguments(c))
	}
	signature := b.eraser.Signature(fn.Signature)
	if code, ok := b.compiledFunc(fn); ok {
		return b.callCompiled(fn, abi.FuncPointer(code), signature, b.arguments(c))
	}
	return b.emitCall(b.slotFunc(fn), signature, b.arguments(c))
}

func withoutReceiver(sig *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, sig.Params(), sig.Results(), sig.Variadic())
}

func (b *builder) arguments(c *ssa.CallCommon) []expr {
	args := make([]expr, len(c.Args))
	for i, arg := range c.Args {
		args[i] = b.use(arg)
	}
	return args
}

// invoke calls a method of an interface.
func (b *builder) invoke(c *ssa.CallCommon) []expr {
	receiver := b.hold(b.use(c.Value))
	if substitute, ok := b.substitutes["("+c.Value.Type().String()+")."+c.Method.Name()]; ok {
		return b.runtime(c.Method.FullName(), substitute, append([]expr{receiver}, b.arguments(c)...)...)
	}
	methods := slices.Collect(c.Value.Type().Underlying().(*types.Interface).Methods())
	i := slices.IndexFunc(methods, func(m *types.Func) bool { return m.Id() == c.Method.Id() })
	if named, ok := types.Unalias(c.Value.Type()).(*types.Named); ok {
		if compiled, ok := b.Compiled(named); ok { // which may have gained methods
			m, _ := compiled.MethodByName(c.Method.Name())
			i = m.Index
		}
	}
	i += int(abi.MethodsOffset / erase.Pointer.Size())
	table := b.placeAt(field(receiver, 0), reflect.ArrayOf(i+1, reflect.TypeFor[uintptr]()))
	code := addressOf(b.index(table, integer(i)))
	plain := b.eraser.Signature(withoutReceiver(c.Signature()))
	signature := reflect.FuncOf(slices.AppendSeq([]reflect.Type{erase.Pointer}, plain.Ins()), slices.Collect(plain.Outs()), false)
	return b.callPointer(b.hold(code), signature, append([]expr{field(receiver, 1)}, b.arguments(c)...))
}

func (b *builder) callPointer(code expr, signature reflect.Type, args []expr) []expr {
	results := b.emitCall(code.node, signature, args)
	b.checkStop()
	return results
}

func (b *builder) callCompiled(fn *ssa.Function, code unsafe.Pointer, signature reflect.Type, args []expr) []expr {
	callee := &form.HostFunc{Key: "code of " + b.functionKey(fn), Pointer: code}
	// A tier can do these itself, since the processor has an instruction for many.
	if pkg := fn.Object().Pkg(); pkg.Path() == "math" || pkg.Path() == "math/bits" {
		callee.Name = pkg.Name() + "." + fn.Name()
	}
	accessor, isAccessor := accessors[fn.String()]
	for i := 0; isAccessor && i < len(args); i++ {
		args[i] = b.hold(args[i])
	}
	results := b.emitCall(callee, signature, args)
	if isAccessor {
		call, receiver := b.body[len(b.body)-1].(*form.Call), fn.Signature.Recv().Type().(*types.Pointer).Elem()
		call.Inline = b.inline(accessor, *call, b.eraser.Type(receiver), args, results)
	} else if callee.Name == "" {
		b.checkStop()
	}
	return results
}

// checkStop follows a call that may have outlasted an interrupt.
func (b *builder) checkStop() {
	b.when(b.flag("Stopping", &b.machine.Stopping), func() { b.runtime("CheckStop", b.machine.CheckStop) })
}

// runtime calls a function of the host. Its key must be the same only for functions that behave alike.
func (b *builder) runtime(key string, fn any, args ...expr) []expr {
	return b.intrinsic(key, "", fn, args...)
}

// intrinsic is runtime for a function that has a name in Go.
func (b *builder) intrinsic(key, name string, fn any, args ...expr) []expr {
	code := reflect.ValueOf(fn)
	return b.emitCall(&form.HostFunc{Key: key, Pointer: abi.FuncPointer(code), Name: name}, erase.CompiledSignature(code.Type()), args)
}

// emitCall makes a call, with new variables for its results.
func (b *builder) emitCall(callee form.Expr, signature reflect.Type, args []expr) (results []expr) {
	s := &form.Call{Func: callee, Signature: signature, Pos: b.pos}
	for i, arg := range args {
		s.Args = append(s.Args, b.view(arg, signature.In(i)).node)
	}
	for t := range signature.Outs() {
		results = append(results, b.newVar(t))
		s.Results = append(s.Results, results[len(results)-1].variable())
	}
	b.emit(s)
	return results
}

func isBuiltin(c *ssa.CallCommon, name string) bool {
	builtin, ok := c.Value.(*ssa.Builtin)
	return ok && builtin.Name() == name
}
