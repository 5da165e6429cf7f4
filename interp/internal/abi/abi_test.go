package abi

import (
	"fmt"
	"reflect"
	"testing"
	"unsafe"
)

// Compiled code must treat a declared type as it does celsius.
type celsius float64

func (c celsius) String() string                     { return fmt.Sprint(float64(c), "°C") }
func (c celsius) Add(a int, b float64, s string) int { return int(c) + a + int(b) + len(s) }

func stubOf(t *testing.T, fn any) Stub {
	t.Helper()
	stub, err := NewStub(new(FuncPointer(reflect.ValueOf(fn))))
	if err != nil {
		t.Fatal(err)
	}
	return stub
}

func TestDeclaredTypeHasNameAndMethods(t *testing.T) {
	float := reflect.TypeFor[float64]()
	d := Declare(Outline{String: "abi.celsius", PkgPath: "abi", Kind: reflect.Float64, Layout: float, Comparable: true})
	d.Define(float)
	d.SetMethods([]Method{
		{Name: "Add", Signature: reflect.TypeFor[func(int, float64, string) int](), Direct: stubOf(t, celsius.Add), ViaInterface: stubOf(t, (*celsius).Add)},
		{Name: "String", Signature: reflect.TypeFor[func() string](), Direct: stubOf(t, celsius.String), ViaInterface: stubOf(t, (*celsius).String)},
	}, nil)
	declared := reflect.ValueOf(21.5).Convert(d.Type()).Interface()

	describe := func(v any) string {
		adder := v.(interface {
			Add(int, float64, string) int
		})
		byReflection := reflect.TypeOf(v).Method(1).Func.Call([]reflect.Value{reflect.ValueOf(v)})[0]
		return fmt.Sprintf("%T %[1]v %v %v %v", v, adder.Add(1, 2, "abc"), byReflection, map[any]bool{v: true}[v])
	}
	if got, want := describe(declared), describe(celsius(21.5)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDeclaredMapType(t *testing.T) {
	d := Declare(Outline{String: "abi.probeMap", PkgPath: "abi", Kind: reflect.Map, Layout: reflect.TypeFor[unsafe.Pointer]()})
	d.Define(reflect.TypeFor[map[int]int]())
	v := reflect.MakeMap(d.Type())
	v.SetMapIndex(reflect.ValueOf(1), reflect.ValueOf(2))
	if got, want := fmt.Sprintf("%#v %s", v, d.Type().PkgPath()), fmt.Sprintf("%#v abi", probeMap{1: 2}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	var it MapIter
	if it.Start(d.Type(), v.UnsafePointer()); *(*int)(it.Key) != 1 || *(*int)(it.Elem) != 2 {
		t.Error("the iterator missed the entry")
	}
	if it.Next(); it.Key != nil {
		t.Error("the iterator did not end")
	}
}

func TestAssertionErrorIsTheRuntimes(t *testing.T) {
	var want error
	func() {
		defer func() { want, _ = recover().(error) }()
		_ = any("s").(int)
	}()
	got := AssertionError(reflect.TypeFor[any](), reflect.TypeFor[string](), reflect.TypeFor[int]())
	if want == nil || got.Error() != want.Error() {
		t.Errorf("got %v, want %v", got, want)
	}
}

//go:noinline
func usedBelow(frames int) uintptr {
	var padding [1024]byte
	if frames == 0 {
		return StackUsed()
	}
	return usedBelow(frames-1) + uintptr(padding[frames])
}

func TestGoroutines(t *testing.T) {
	other := make(chan Goroutine)
	go func() { other <- Current() }()
	if <-other == Current() {
		t.Error("two goroutines have one identity")
	}
	if growth := usedBelow(100) - usedBelow(0); growth < 100<<10 || growth > 200<<10 {
		t.Errorf("100 frames of 1 KiB took %d bytes", growth)
	}
}

type labelled interface{ Label() string }

// The sites must run often enough for the compiler's caches to note the answer.
func asksOften(v any) (asserted, switched bool) {
	for range 100000 {
		_, asserted = v.(labelled)
		switch v.(type) {
		case labelled:
			switched = true
		case error:
		default:
			switched = false
		}
	}
	return asserted, switched
}

func TestMethodsChangeInPlace(t *testing.T) {
	float := reflect.TypeFor[float64]()
	d := Declare(Outline{String: "abi.celsius", PkgPath: "abi", Kind: reflect.Float64, Layout: float, Comparable: true})
	d.Define(float)
	v := reflect.ValueOf(21.5).Convert(d.Type()).Interface()
	label := []Method{{Name: "Label", Signature: reflect.TypeFor[func() string](), Direct: stubOf(t, celsius.String), ViaInterface: stubOf(t, (*celsius).String)}}
	var first labelled
	for i, methods := range [][]Method{nil, label, nil, label} {
		d.SetMethods(methods, nil)
		if err := MethodsChanged([]*Declared{d}); err != nil {
			t.Fatal(err)
		}
		if asserted, switched := asksOften(v); asserted != (methods != nil) || switched != asserted {
			t.Fatalf("step %d: the assertion says %v, and the switch %v", i, asserted, switched)
		}
		if i == 1 {
			first = v.(labelled)
		}
	}
	if first != v.(labelled) || first.Label() != "21.5°C" {
		t.Error("a value from before the method was removed has changed")
	}
}
