package lower

import (
	"go/types"
	"reflect"
	"slices"
	"strconv"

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
		b.when(compare(field(err, 0), "!=", b.null()), func() { b.runtime("FailWith", b.machine.FailWith, err) })
	}
	if b.cell != nil && b.cell.MustBeRead[v.Pos()] > 0 {
		b.runtime("Assigned", b.machine.Assigned, b.integer(b.cell.MustBeRead[v.Pos()]), results[len(results)-1])
	}
	return tuple(results...)
}

func (b *builder) call(c *ssa.CallCommon) []expr {
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		return b.builtin(builtin.Name(), c)
	}
	b.guardPromotion(c)
	if c.IsInvoke() {
		return b.invoke(c)
	}
	fn, static := c.Value.(*ssa.Function)
	if !static {
		return b.callPointer(b.checkedPointer(b.use(c.Value)), b.eraser.Signature(withoutReceiver(c.Signature())), b.arguments(c))
	}
	signature := b.eraser.Signature(fn.Signature)
	if code, ok := b.compiledFunc(fn); ok {
		return b.callCompiled(fn, abi.Reinterpret(signature, abi.FuncPointer(code)), b.arguments(c))
	}
	return b.emitCall(form.Stmt{Op: form.Call, Symbol: b.slotSymbol(fn)}, signature, b.arguments(c))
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
	code := b.offset(b.checkedPointer(field(receiver, 0)), b.integer(int(abi.MethodsOffset)+i*int(erase.Pointer.Size())))
	plain := b.eraser.Signature(withoutReceiver(c.Signature()))
	signature := reflect.FuncOf(slices.AppendSeq([]reflect.Type{erase.Pointer}, plain.Ins()), slices.Collect(plain.Outs()), false)
	return b.callPointer(b.hold(code), signature, append([]expr{field(receiver, 1)}, b.arguments(c)...))
}

func (b *builder) callPointer(code expr, signature reflect.Type, args []expr) []expr {
	results := b.emitCall(form.Stmt{Op: form.CallValue, Callee: code.text, Symbol: b.typeSymbol(signature)}, signature, args)
	b.checkStop()
	return results
}

func (b *builder) callCompiled(fn *ssa.Function, code reflect.Value, args []expr) []expr {
	symbol := form.Symbol{Value: code}
	// Compiled code calls these directly, since the compiler has an instruction for many.
	if pkg := fn.Object().Pkg(); pkg.Path() == "math" || pkg.Path() == "math/bits" {
		symbol.Native = pkg.Name() + "." + fn.Name()
	}
	accessor, isAccessor := accessors[fn.String()]
	for i := 0; isAccessor && i < len(args); i++ {
		args[i] = b.hold(args[i])
	}
	results := b.callSymbol("code of "+b.functionKey(fn), symbol, args)
	if isAccessor {
		accessor.inline(&b.out.Body[len(b.out.Body)-1], b.typeName(b.eraser.Type(fn.Signature.Recv().Type().(*types.Pointer).Elem())))
	} else if symbol.Native == "" {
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

// intrinsic is runtime for a function that compiled code spells as Go source.
func (b *builder) intrinsic(key, native string, fn any, args ...expr) []expr {
	code := reflect.ValueOf(fn)
	erased := abi.Reinterpret(erase.CompiledSignature(code.Type()), abi.FuncPointer(code))
	return b.callSymbol(key, form.Symbol{Value: erased, Native: native}, args)
}

func (b *builder) callSymbol(key string, symbol form.Symbol, args []expr) []expr {
	return b.emitCall(form.Stmt{Op: form.Call, Symbol: b.symbol(key, func() form.Symbol { return symbol })}, symbol.Value.Type(), args)
}

// emitCall completes a call statement with its arguments and with new variables for its results.
func (b *builder) emitCall(s form.Stmt, signature reflect.Type, args []expr) (results []expr) {
	for i := range args {
		args[i] = b.view(args[i], signature.In(i))
		s.Args = append(s.Args, args[i].text)
	}
	for t := range signature.Outs() {
		results = append(results, b.newVar(t))
		s.Results = append(s.Results, results[len(results)-1].text)
	}
	b.settleForEffect()
	e := combine(args...)
	e.faults = append(e.faults, b.pos)
	b.add(s, e)
	return results
}

// closure makes a function value from a function and the variables that it captures.
func (b *builder) closure(fn *form.Func, captured []expr) expr {
	s := form.Stmt{Op: form.Close}
	s.Symbol = b.symbol("closure "+strconv.Itoa(len(b.out.Symbols)), func() form.Symbol { return form.Symbol{Closure: fn} })
	value := b.emitCall(s, fn.Maker(), captured)[0]
	value.nonNil = true
	return value
}

// thunk evaluates the operands of a go or defer statement, and returns a func() that makes the call.
func (b *builder) thunk(c *ssa.CallCommon, name string) expr {
	inner := b.newBuilder(&form.Func{Name: name, Wrapper: true})
	inner.pos = b.pos
	var captured []expr
	for _, v := range append([]ssa.Value{c.Value}, c.Args...) {
		switch v.(type) {
		case *ssa.Const, *ssa.Global, *ssa.Function, *ssa.Builtin:
		default:
			captured = append(captured, b.simple(b.use(v)))
			inner.values[v] = inner.newVar(b.typeOf(v))
		}
	}
	if c.IsInvoke() {
		b.checkedPointer(field(b.hold(b.use(c.Value)), 0))
	}
	inner.out.Params, inner.out.Captured = len(captured), len(captured)
	inner.call(c)
	inner.emit("return")
	return b.closure(inner.out, captured)
}

func isBuiltin(c *ssa.CallCommon, name string) bool {
	builtin, ok := c.Value.(*ssa.Builtin)
	return ok && builtin.Name() == name
}
