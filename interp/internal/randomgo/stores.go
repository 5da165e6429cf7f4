package randomgo

import (
	"fmt"
	"strings"
)

// holder is a variable that keeps a value, or a closure, somewhere.
type holder struct {
	store, look          string
	isClosure, disturbed bool
}

// containers lists ways to keep the value V in the variable H, and to look at it there.
var containers = [][2]string{
	{"var H any = V", "show(H), H == any(V)"},
	{"H := []any{V}", "show(H), H[0] == any(V)"},
	{"H := any(new(V))", "show(H), reflect.TypeOf(H) == reflect.TypeOf(new(V))"},
	{"H := any(map[string]any{`k`: struct{ Inner§ }{}, `v`: V})", "show(H)"},
	{"H := map[any]int{V: 7}", "H[V], len(H)"},
	{"H := reflect.TypeOf(V)", "H == reflect.TypeOf(V), H.NumMethod(), H.Implements(reflect.TypeFor[fmt.Stringer]())"},
	{"H := context.WithValue(context.Background(), V, V)", "show(H.Value(V))"},
	{"H := new(sync.Map); H.Store(V, 1)", "fmt.Sprint(H.Load(V))"},
	{"H := new(atomic.Value); H.Store(V)", "H.CompareAndSwap(V, V), show(H.Load())"},
	{"H := list.New(); H.PushBack(V)", "show(H.Front().Value), H.Front().Value == any(V)"},
	{"H := make(chan any, 1); H <- V", "func() (string, bool) { v := <-H; H <- v; return show(v), v == any(V) }()"},
	{"H := make(chan any); go func(c chan any, v any) { for { c <- v } }(H, V)", "show(<-H), <-H == any(V)"},
	{"H := func(v any) func() any { return func() any { return v } }(V)", "show(H()), H() == any(V)"},
	{`H := fmt.Errorf("wrapped: %w", Failure§(404))`, "errors.Is(H, Failure§(404)), errors.As(H, new(Failure§)), errors.Is(H, errors.ErrUnsupported), errors.Unwrap(H)"},
}

// store writes a cell that makes a holder, or runs an earlier one again.
func (a *author) store() {
	if len(a.holders) > 0 && a.IntN(6) == 0 {
		h := pick(a, a.holders...)
		h.disturbed = false
		a.run(h.store)
		return
	}
	t, h := pick(a, a.types...), new(holder)
	way := pick(a, containers...)
	if size := t.method("Size"); size != nil && !size.byPointer && !size.variadic && a.IntN(2) == 0 {
		size.pinned, way = true, [2]string{"H := map[Sizer]Sizer{V: V}", "H[V].Size(), H[V] == Sizer(V)"}
	} else if a.IntN(4) == 0 {
		call := pick(a, a.methodCall(), pick(a, a.functions...).call())
		h.isClosure, way = true, [2]string{"H := []func() any{func() any { return " + call + " }}", "H[0]()"}
	}
	fill := strings.NewReplacer("H", fmt.Sprint("h", len(a.holders)), "Value", "Value", "V", pick(a, t.values...)).Replace
	h.store, h.look = fill(way[0]), fill(way[1])
	a.holders = append(a.holders, h)
	a.run(h.store)
}

// warmUp makes compiled code remember which methods the types have. It notes about one answer in a thousand.
func (a *author) warmUp() {
	var values []string
	for _, t := range a.types {
		values = append(values, pick(a, t.values...))
	}
	a.run(`import "slices"`, "for _, v := range []any{"+strings.Join(values, ", ")+"} {",
		"\t_ = show(v)",
		"\t_ = fmt.Sprint(slices.Repeat([]any{v}, 1000)...)",
		"}")
}
