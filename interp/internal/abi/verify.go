package abi

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime/debug"
	"sync"
	"unsafe"
)

// mirrors reads values that the compiler made through each structure that this
// package mirrors. Each check relies only on those before it.
var mirrors = []struct {
	name   string
	agrees func() bool
}{
	{"type descriptors", descriptorsAgree},
	{"method lists", methodListsAgree},
	{"struct and interface descriptors", membersAgree},
	{"interface values", interfacesAgree},
	{"caches of methods", cachesAgree},
	{"map iterators", iteratorsAgree},
	{"calls", callsAgree},
	{"goroutines", goroutinesAgree},
	{"registers and closures", registersAgree},
	{"read-write locks", locksAgree},
}

// Verify names the first structure that the running Go release lays out in another way.
func Verify() error {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for _, mirror := range mirrors {
		if !survives(mirror.agrees) {
			return fmt.Errorf("its %s have another layout", mirror.name)
		}
	}
	return nil
}

func survives(check func() bool) bool {
	defer func() { _ = recover() }()
	return check()
}

// There is a probe of each kind whose descriptor has a size of its own.
type (
	probeInt     int16
	probeSlice   []int
	probeFunc    func()
	probeChan    chan int
	probeArray   [3]*int
	probeMethods interface{ A() }
	probeStruct  struct {
		Flag bool
		probeMethods
	}
)

func (probeInt) A()   {}
func (probeSlice) A() {}
func (probeFunc) A()  {}
func (probeChan) A()  {}
func (probeArray) A() {}

func probes() []probeMethods {
	return []probeMethods{probeInt(0), new(probeInt), probeSlice{}, probeFunc(nil), probeChan(nil), probeArray{}, probeStruct{}, probeMap{}}
}

func descriptorsAgree() bool {
	for _, probe := range probes() {
		t := reflect.TypeOf(probe)
		h, kind := header(t), t.Kind()
		has := func(flag uint8) bool { return h.flags&flag != 0 }
		if reflect.TypeOf(t).Elem().Size() != unsafe.Sizeof(*h) || h.size != t.Size() || reflect.Kind(h.kind) != kind ||
			int(h.align) != t.Align() || (h.equal != nil) != t.Comparable() || (h.ptrBytes == 0) != (kind == reflect.Int16) ||
			!has(flagUncommon) || has(flagNamed) != (t.Name() != "") || has(flagDirect) != (t.Size() == word) ||
			has(flagRegularMemory) != (t.Comparable() && kind != reflect.Struct) {
			return false
		}
	}
	return true
}

func methodListsAgree() bool {
	for _, probe := range probes() {
		t := reflect.TypeOf(probe)
		if u := header(t).uncommon(); int(u.count) != t.NumMethod() || u.exported != u.count ||
			t.Kind() != reflect.Struct && uintptr(u.methodsOffset) != unsafe.Sizeof(*u) {
			return false
		}
	}
	return true
}

func membersAgree() bool {
	t, iface := reflect.TypeFor[probeStruct](), reflect.TypeFor[probeMethods]()
	fields := (*structType)(unsafe.Pointer(header(t))).fields
	named := func(f structField, name []byte) bool { return string(unsafe.Slice(f.name, len(name))) == string(name) }
	return len(fields) == 2 && fields[1].typ == header(iface) && fields[1].offset == t.Field(1).Offset &&
		named(fields[0], encodeName("Flag", "", nameExported)) && named(fields[1], encodeName("probeMethods", "", nameEmbedded)) &&
		len((*interfaceType)(unsafe.Pointer(header(iface))).methods) == 1
}

func interfacesAgree() bool {
	var value probeMethods = new(probeInt)
	tab, iface := (*Interface)(unsafe.Pointer(&value)).Tab, reflect.TypeFor[probeMethods]()
	return DynamicType(iface, tab) == reflect.TypeOf(value) && Tab(iface, reflect.TypeOf(value)) == tab &&
		*(*uintptr)(unsafe.Add(tab, MethodsOffset)) == reflect.ValueOf((*probeInt).A).Pointer()
}

func iteratorsAgree() bool {
	var guarded struct {
		MapIter
		beyond [8]unsafe.Pointer
	}
	table := reflect.ValueOf(probeMap{1: 2})
	guarded.Start(table.Type(), table.UnsafePointer())
	first := *(*int)(guarded.Key) == 1 && *(*int)(guarded.Elem) == 2
	guarded.Next()
	return first && guarded.Key == nil && guarded.beyond == [8]unsafe.Pointer{}
}

func callsAgree() bool {
	type operands struct {
		Text       string
		A, B       []byte
		Last       int8
		W, X, Y, Z complex128
	}
	fn := func(o operands) operands { o.Last, o.Z = o.Last+int8(len(o.Text)), o.Z+o.W; return o }
	block := &[2]operands{{Text: "ab", Last: 3, W: 1i, Z: 2i}}
	passing, ok := PassingOf([]reflect.Type{reflect.TypeFor[operands]()}, []int{0})
	Call(FuncPointer(reflect.ValueOf(fn)), passing, passing, unsafe.Pointer(block))
	return ok && block[0].Last == 5 && block[0].Z == 3i
}

func goroutinesAgree() bool {
	used := StackUsed()
	return used < Current().stackHigh-Current().stackLow
}

func locksAgree() bool {
	var free, written, read sync.RWMutex
	claims := func(l *sync.RWMutex) [2]bool { writer, reader := Claims(l); return [2]bool{writer, reader} }
	return written.TryLock() && read.TryRLock() &&
		claims(&free) == [2]bool{} && claims(&written) == [2]bool{true, false} && claims(&read) == [2]bool{false, true}
}

// cachesAgree gives a type a method after the runtime, a type assertion and encoding/json have noted that it has none.
func cachesAgree() bool {
	d := Declare(Outline{String: "abi.probe", PkgPath: "abi", Kind: reflect.Int, Layout: reflect.TypeFor[int]()})
	d.Define(reflect.TypeFor[int]())
	value := reflect.Zero(d.Type()).Interface()
	ask := func() (marshals bool, text string) {
		for range 20000 { // an assertion notes one answer in a thousand
			_, marshals = value.(json.Marshaler)
		}
		data, _ := json.Marshal(value)
		return marshals, string(data)
	}
	ask()
	marshal := func(*int) ([]byte, error) { return []byte("7"), nil }
	stub, err := NewStub(new(FuncPointer(reflect.ValueOf(marshal))))
	methods := []Method{{Name: "MarshalJSON", Signature: reflect.TypeFor[func() ([]byte, error)](), Direct: stub, ViaInterface: stub}}
	d.SetMethods(methods, methods)
	if err != nil || MethodsChanged([]*Declared{d}) != nil {
		return false
	}
	marshals, text := ask()
	return marshals && text == "7"
}

//go:noinline
func probeClosure(env *int) func(int8, float32, string) (float64, int) {
	return func(i int8, x float32, s string) (float64, int) { return float64(x), *env + int(i) + len(s) }
}

// registersAgree calls a callback that has taken the code of a closure.
func registersAgree() bool {
	type block struct {
		I    int8
		X    float32
		S    string
		Y    float64
		N, _ int
	}
	var types []reflect.Type
	var offsets []int
	for f := range reflect.TypeFor[block]().Fields() {
		types, offsets = append(types, f.Type), append(offsets, int(f.Offset))
	}
	args, _ := PassingOf(types[:3], offsets)
	results, _ := PassingOf(types[3:5], offsets[3:])
	b, c := &block{I: -1, X: 0.5, S: "abc"}, &Callback{Env: unsafe.Pointer(new(40))}
	c.Become(FuncPointer(reflect.ValueOf(probeClosure(nil))))
	Call(unsafe.Pointer(c), args, results, unsafe.Pointer(b))
	return b.Y == 0.5 && b.N == 42
}
