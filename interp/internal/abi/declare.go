package abi

import (
	"errors"
	"go/token"
	"hash/fnv"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"
)

// Outline is what must be known of a type before other types can refer to it.
type Outline struct {
	String  string // as %T prints it
	PkgPath string // empty for a type without a name
	Kind    reflect.Kind
	// Layout is any type with the same size, alignment and pointers.
	Layout     reflect.Type
	Comparable bool
	// Regular says that two values are equal exactly when their bytes are.
	Regular bool
	// Params counts the parameters and results of a function type.
	Params int
}

// Method describes a method of a concrete or an interface type. Lists of
// methods are sorted as go/types sorts an interface's.
type Method struct {
	Name, PkgPath string
	Signature     reflect.Type // without the receiver
	// Direct takes the receiver as it is, and ViaInterface as an interface's
	// data word. Methods of interface types have neither.
	Direct, ViaInterface Stub
}

// Declared is a new type. It can be used in other types at once, which is how
// recursive types are made, and in values once it has been defined.
type Declared struct {
	outline        Outline
	value, pointer *rtype
	underlying     *rtype
	// The descriptors lie in memory that the collector does not scan.
	keep []unsafe.Pointer
}

// Declare makes a type and its pointer type. They are never freed.
func Declare(o Outline) *Declared {
	d := &Declared{outline: o}
	offsetOf(unsafe.Pointer(d))

	d.value = d.allocate(o.Layout, o.Kind, o.String, o.Params)
	if o.PkgPath != "" {
		d.value.flags |= flagNamed
	}
	if o.Regular {
		d.value.flags |= flagRegularMemory
	}
	d.value.equal = nil
	if o.Comparable {
		equal := func(a, b unsafe.Pointer) bool { return d.underlying.equal(a, b) }
		d.value.equal = equal
		d.keep = append(d.keep, unsafe.Pointer(&equal))
	}
	// reflect reads the fields of a type to find its pointers, even before Define.
	if o.Layout.Kind() == o.Kind {
		d.copyKindPart(header(o.Layout))
	}

	d.pointer = d.allocate(reflect.TypeFor[*byte](), reflect.Pointer, "*"+o.String, 0)
	d.pointer.flags |= flagRegularMemory
	*(**rtype)(kindPart(d.pointer)) = d.value
	d.value.ptrToThis = offsetOf(unsafe.Pointer(d.pointer))
	return d
}

// A descriptor finds its methods at an unsigned offset. In one arena, a new list always lies after it.
var (
	arena     [2 << 20]uintptr
	arenaUsed atomic.Uintptr
)

func reserve(size uintptr) unsafe.Pointer {
	words := size/word + 1 // the spare one keeps the address of an empty list within the arena
	end := arenaUsed.Add(words)
	if end > uintptr(len(arena)) {
		panic(errors.New("this kernel has no room for more types: restart it"))
	}
	return unsafe.Pointer(&arena[end-words])
}

func (d *Declared) allocate(layout reflect.Type, kind reflect.Kind, name string, params int) *rtype {
	t := (*rtype)(reserve(headerSize(kind) + unsafe.Sizeof(uncommon{}) + uintptr(params)*word))
	*t = *header(layout)
	t.flags = t.flags&(flagMaskOnDemand|flagDirect) | flagUncommon
	t.kind, t.str, t.ptrToThis = uint8(kind), plainName(name), 0
	hash := fnv.New32a()
	hash.Write([]byte(name))
	t.hash = hash.Sum32() ^ uint32(t.str)
	*t.uncommon() = uncommon{pkgPath: plainName(d.outline.PkgPath)}
	return t
}

func kindPart(t *rtype) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(*t)) }

func (t *rtype) uncommon() *uncommon {
	return (*uncommon)(unsafe.Add(unsafe.Pointer(t), headerSize(reflect.Kind(t.kind))))
}

func (d *Declared) copyKindPart(from *rtype) {
	if size := headerSize(d.outline.Kind) - unsafe.Sizeof(rtype{}); size > 0 {
		copy(unsafe.Slice((*byte)(kindPart(d.value)), size), unsafe.Slice((*byte)(kindPart(from)), size))
	}
}

// Type returns the declared type.
func (d *Declared) Type() reflect.Type { return d.value.reflect() }

// Define completes the type from an unnamed type of the same kind.
func (d *Declared) Define(underlying reflect.Type) {
	d.underlying = header(underlying)
	d.copyKindPart(d.underlying)
	if d.outline.Kind == reflect.Func {
		params := slices.AppendSeq(slices.Collect(underlying.Ins()), underlying.Outs())
		first := unsafe.Add(unsafe.Pointer(d.value.uncommon()), unsafe.Sizeof(uncommon{}))
		for i, p := range params {
			unsafe.Slice((**rtype)(first), len(params))[i] = header(p)
		}
	}
}

// DefineStruct completes a struct type. Unlike reflect.StructOf, it can embed any type.
func (d *Declared) DefineStruct(fields []reflect.StructField) {
	plain := slices.Clone(fields)
	for i := range plain {
		plain[i].Anonymous = false
	}
	d.Define(reflect.StructOf(plain))

	t := (*structType)(unsafe.Pointer(d.value))
	t.fields = slices.Clone(t.fields)
	d.keep = append(d.keep, unsafe.Pointer(unsafe.SliceData(t.fields)))
	for i, f := range fields {
		if f.Anonymous {
			flags := *t.fields[i].name&nameExported | nameEmbedded
			t.fields[i].name = &encodeName(f.Name, string(f.Tag), flags)[0]
		}
	}
}

// DefineInterface completes an interface type.
func (d *Declared) DefineInterface(methods []Method) {
	if len(methods) == 0 {
		d.Define(reflect.TypeFor[any]())
		return
	}
	d.underlying = header(reflect.TypeFor[error]())
	list := make([]interfaceMethod, len(methods))
	for i, m := range methods {
		list[i] = interfaceMethod{methodName(m.Name, m.PkgPath), offsetOf(unsafe.Pointer(header(m.Signature)))}
	}
	d.keep = append(d.keep, unsafe.Pointer(&list[0]))
	(*interfaceType)(unsafe.Pointer(d.value)).methods = list
}

// SetMethods gives the type and its pointer type their method sets. If the type
// has been in use, [MethodsChanged] must follow.
func (d *Declared) SetMethods(value, pointer []Method) {
	setMethods(d.value, value)
	setMethods(d.pointer, pointer)
}

//go:norace
func setMethods(t *rtype, methods []Method) {
	u := t.uncommon()
	// A goroutine may read the new list with the old count, so that many entries are valid.
	length := max(len(methods), int(u.count))
	list := unsafe.Slice((*method)(reserve(uintptr(length)*unsafe.Sizeof(method{}))), length)
	copy(list, unsafe.Slice((*method)(unsafe.Add(unsafe.Pointer(u), u.methodsOffset)), u.count))
	var exported uint16
	for i, m := range methods {
		list[i] = method{
			name:         methodName(m.Name, m.PkgPath),
			signature:    offsetOf(unsafe.Pointer(header(m.Signature))),
			viaInterface: offsetOf(m.ViaInterface.code),
			direct:       offsetOf(m.Direct.code),
		}
		if token.IsExported(m.Name) {
			exported++
		}
	}
	atomic.StoreUint32(&u.methodsOffset, uint32(uintptr(unsafe.Pointer(unsafe.SliceData(list)))-uintptr(unsafe.Pointer(u))))
	u.count, u.exported = uint16(len(methods)), exported
}
