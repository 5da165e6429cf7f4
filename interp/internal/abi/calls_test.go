package abi

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

type mixed struct {
	Small  int16
	Narrow float32
	Text   string
	One    [1]complex128
}

// blockFor returns room for the arguments and the results of a function, and how each are passed.
func blockFor(fn reflect.Type) (block reflect.Value, args, results Passing, ok bool) {
	types := slices.AppendSeq(slices.Collect(fn.Ins()), fn.Outs())
	var fields []reflect.StructField
	for i, t := range append(slices.Clone(types), reflect.TypeFor[int]()) {
		fields = append(fields, reflect.StructField{Name: string(rune('A' + i)), Type: t})
	}
	block = reflect.New(reflect.StructOf(fields)).Elem()
	var offsets []int
	for f := range block.Type().Fields() {
		offsets = append(offsets, int(f.Offset))
	}
	args, argsFit := PassingOf(types[:fn.NumIn()], offsets)
	results, resultsFit := PassingOf(types[fn.NumIn():], offsets[fn.NumIn():])
	return block, args, results, argsFit && resultsFit
}

var inRegisters = []struct {
	fn   any
	args []any
}{
	{func() {}, nil},
	{func(a int8, b uint16, c bool) (bool, int32, uint8) { return !c, int32(a) * int32(b), uint8(a) }, []any{int8(-3), uint16(65535), true}},
	{func(x float32, i int, y float64) (float64, float32) { return y * float64(i), -x }, []any{float32(0.1), 3, 2.5}},
	{func(m mixed, s []int) ([]int, mixed) {
		m.Text += "!"
		m.One[0] *= 1i
		return append(s, int(m.Small)), m
	},
		[]any{mixed{-7, 1.5, "text", [1]complex128{2 + 3i}}, []int{1, 2}}},
	{func(a, b, c string, d []byte) (string, string, string, []byte) { return c + a, b, a, d }, []any{"a", "b", "c", []byte("d")}},
	{func(a, b, c complex128, d complex64) (complex64, complex128, complex128, complex128) {
		return d, c, b, a
	}, []any{1i, 2 + 0i, 3 + 4i, complex64(5i)}},
}

func valuesOf(list []any) (values []reflect.Value) {
	for _, v := range list {
		values = append(values, reflect.ValueOf(v))
	}
	return values
}

func checkResults(t *testing.T, fn reflect.Value, args, got []reflect.Value) {
	t.Helper()
	for i, want := range fn.Call(args) {
		if !reflect.DeepEqual(got[i].Interface(), want.Interface()) {
			t.Errorf("result %d of %v is %v, want %v", i, fn.Type(), got[i], want)
		}
	}
}

func fieldsOf(block reflect.Value, from, to int) (values []reflect.Value) {
	for i := from; i < to; i++ {
		values = append(values, block.Field(i))
	}
	return values
}

func TestCallAgreesWithReflection(t *testing.T) {
	for _, c := range inRegisters {
		fn, args := reflect.ValueOf(c.fn), valuesOf(c.args)
		block, in, out, ok := blockFor(fn.Type())
		if !ok {
			t.Fatalf("%v is not passed in registers", fn.Type())
		}
		for i, arg := range args {
			block.Field(i).Set(arg)
		}
		Call(FuncPointer(fn), in, out, block.Addr().UnsafePointer())
		checkResults(t, fn, args, fieldsOf(block, len(args), block.NumField()))
	}
}

func TestValuesOnTheStackAreRefused(t *testing.T) {
	for _, fn := range []any{func([2]int) {}, func(a, b, c []int, d bool) {}, func() (_, _, _, _ complex128, _ float32) { return }} {
		if _, _, _, ok := blockFor(reflect.TypeOf(fn)); ok {
			t.Errorf("%T was given registers", fn)
		}
	}
}

// receiving returns a callback that does what fn does, after running first.
func receiving(fn reflect.Value, first func()) *Callback {
	_, in, out, _ := blockFor(fn.Type())
	c := &Callback{Receiver: &Receiver{Args: in, Handle: func(_ *Callback, r *Registers) unsafe.Pointer {
		first()
		block, _, _, _ := blockFor(fn.Type())
		in.Store(r, block.Addr().UnsafePointer())
		for i, result := range fn.Call(fieldsOf(block, 0, fn.Type().NumIn())) {
			block.Field(fn.Type().NumIn() + i).Set(result)
		}
		out.Load(r, block.Addr().UnsafePointer())
		return block.Addr().UnsafePointer()
	}}}
	c.Receive()
	return c
}

func TestCallbackInEachState(t *testing.T) {
	for _, c := range inRegisters {
		fn, args := reflect.ValueOf(c.fn), valuesOf(c.args)
		forwarding, become := new(Callback), new(Callback)
		forwarding.Forward(FuncPointer(fn))
		become.Become(FuncPointer(fn))
		for _, callback := range []*Callback{receiving(fn, func() {}), forwarding, become} {
			checkResults(t, fn, args, Reinterpret(fn.Type(), unsafe.Pointer(callback)).Call(args))
			if got := IsCallback(unsafe.Pointer(callback)); got != (callback != become) {
				t.Errorf("IsCallback is %v", got)
			}
		}
	}
}

func growStack(depth int) (sum int) {
	var ballast [128]int
	if depth > 0 {
		ballast[depth%128] = growStack(depth - 1)
	}
	return ballast[1]
}

var garbage string

func TestReceivedArgumentsSurviveCollectionAndStackMoves(t *testing.T) {
	c := receiving(reflect.ValueOf(func(s string) string { return s }), func() {
		growStack(1000)
		runtime.GC()
		for range 1000 {
			garbage = strings.Repeat("x", 64)
		}
	})
	echo := Reinterpret(reflect.TypeFor[func(string) string](), unsafe.Pointer(c)).Interface().(func(string) string)
	if got := echo(strings.Repeat("y", 64)); strings.Count(got, "y") != 64 {
		t.Errorf("got %q", got)
	}
}

func TestMapTypeAgreesWithTheCompiler(t *testing.T) {
	type pair struct {
		name string
		n    int
	}
	checkMapType(t, func(i int) int { return i })
	checkMapType(t, func(i int) string { return strings.Repeat("k", i) })
	checkMapType(t, func(i int) pair { return pair{strings.Repeat("k", i%3), i} })
}

func checkMapType[K comparable](t *testing.T, key func(int) K) {
	t.Helper()
	m := map[K]int{}
	typ, table := QuickMapTypeOf(reflect.TypeOf(m)), reflect.ValueOf(m).UnsafePointer()
	for i := range 100 {
		m[key(i)] = i
		*(*int)(typ.Insert(table, unsafe.Pointer(new(key(i))))) += 1000
	}
	typ.Delete(table, unsafe.Pointer(new(key(7))))
	for i := range 101 {
		want, present := m[key(i)]
		found := (*int)(typ.Find(table, unsafe.Pointer(new(key(i)))))
		if present != (i != 7 && i < 100) || (found != nil) != present || present && (*found != want || want != i+1000) {
			t.Fatalf("%T: key %d gives %v, and %d, %v to the compiler", m, i, found, want, present)
		}
	}
}
