// Package erase maps Go types to the erased types of package form.
package erase

import (
	"go/types"
	"reflect"
	"strconv"
	"unsafe"
)

// The erased types that stand for many.
var (
	Pointer   = reflect.TypeFor[unsafe.Pointer]()
	Interface = Struct(Pointer, Pointer)
	// opaqueSlice stands where a type contains a slice of itself.
	opaqueSlice = reflect.TypeFor[[]struct{}]()
)

var basics = map[types.BasicKind]reflect.Type{
	types.Bool: reflect.TypeFor[bool](), types.String: reflect.TypeFor[string](),
	types.Int: reflect.TypeFor[int](), types.Int8: reflect.TypeFor[int8](), types.Int16: reflect.TypeFor[int16](),
	types.Int32: reflect.TypeFor[int32](), types.Int64: reflect.TypeFor[int64](),
	types.Uint: reflect.TypeFor[uint](), types.Uint8: reflect.TypeFor[uint8](), types.Uint16: reflect.TypeFor[uint16](),
	types.Uint32: reflect.TypeFor[uint32](), types.Uint64: reflect.TypeFor[uint64](), types.Uintptr: reflect.TypeFor[uintptr](),
	types.Float32: reflect.TypeFor[float32](), types.Float64: reflect.TypeFor[float64](),
	types.Complex64: reflect.TypeFor[complex64](), types.Complex128: reflect.TypeFor[complex128](),
	types.UnsafePointer: Pointer, types.UntypedNil: Pointer,
}

var basicsByKind = func() map[reflect.Kind]reflect.Type {
	byKind := map[reflect.Kind]reflect.Type{}
	for _, t := range basics {
		byKind[t.Kind()] = t
	}
	return byKind
}()

// Basic returns the reflect form of a basic type.
func Basic(t *types.Basic) reflect.Type { return basics[types.Default(t).(*types.Basic).Kind()] }

// Struct returns the erased struct with the given fields.
func Struct(fields ...reflect.Type) reflect.Type {
	list := make([]reflect.StructField, len(fields))
	for i, t := range fields {
		list[i] = reflect.StructField{Name: "F" + strconv.Itoa(i), Type: t}
	}
	return reflect.StructOf(list)
}

// Eraser erases the types of one session. Where a recursive type is cut depends
// on the way in, so one type can have several erasures, all with one layout.
type Eraser struct {
	key      func(types.Type) string
	compiled func(*types.Named) (reflect.Type, bool)
	named    map[string]reflect.Type
}

// New returns an eraser, given a key for each type and the compiled packages' types.
func New(key func(types.Type) string, compiled func(*types.Named) (reflect.Type, bool)) *Eraser {
	return &Eraser{key, compiled, map[string]reflect.Type{}}
}

// Type erases a type.
func (e *Eraser) Type(t types.Type) reflect.Type {
	if erased := e.erase(t); erased != nil {
		return erased
	}
	panic("erase: " + t.String() + " contains itself")
}

// erase returns nil for a type that contains one which is being erased.
func (e *Eraser) erase(t types.Type) reflect.Type {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return Basic(u)
	case *types.Interface:
		return Interface
	case *types.Slice, *types.Array, *types.Struct:
	default:
		return Pointer
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return e.eraseNamed(t)
	case *types.Slice:
		if elem := e.erase(t.Elem()); elem != nil {
			return reflect.SliceOf(elem)
		}
		return opaqueSlice
	case *types.Array:
		if elem := e.erase(t.Elem()); elem != nil {
			return reflect.ArrayOf(int(t.Len()), elem)
		}
	case *types.Struct:
		fields := make([]reflect.Type, t.NumFields())
		for i := range fields {
			if fields[i] = e.erase(t.Field(i).Type()); fields[i] == nil {
				return nil
			}
		}
		return Struct(fields...)
	}
	return nil
}

func (e *Eraser) eraseNamed(t *types.Named) (erased reflect.Type) {
	key := e.key(t)
	if erased, seen := e.named[key]; seen {
		return erased
	}
	e.named[key] = nil
	if compiled, ok := e.compiled(t); ok {
		erased = Compiled(compiled)
	} else {
		erased = e.erase(t.Underlying())
	}
	if e.named[key] = erased; erased == nil {
		delete(e.named, key)
	}
	return erased
}

// Field returns the index in the erased struct of a struct's field. A compiled
// struct may have other private fields than the checker knows of.
func (e *Eraser) Field(t types.Type, index int) int {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if compiled, ok := e.compiled(named); ok {
			if f, ok := compiled.FieldByName(t.Underlying().(*types.Struct).Field(index).Name()); ok && len(f.Index) == 1 {
				return f.Index[0]
			}
		}
	}
	return index
}

// Signature erases the type of a function, with any receiver as its first parameter.
func (e *Eraser) Signature(sig *types.Signature) reflect.Type {
	var in, out []reflect.Type
	if sig.Recv() != nil {
		in = append(in, e.Type(sig.Recv().Type()))
	}
	for v := range sig.Params().Variables() {
		in = append(in, e.Type(v.Type()))
	}
	for v := range sig.Results().Variables() {
		out = append(out, e.Type(v.Type()))
	}
	return reflect.FuncOf(in, out, false)
}

// CompiledSignature erases the type of a compiled function.
func CompiledSignature(fn reflect.Type) reflect.Type {
	var in, out []reflect.Type
	for t := range fn.Ins() {
		in = append(in, Compiled(t))
	}
	for t := range fn.Outs() {
		out = append(out, Compiled(t))
	}
	return reflect.FuncOf(in, out, false)
}

// Compiled erases a compiled type.
func Compiled(t reflect.Type) reflect.Type { return eraseCompiled(t, nil) }

func eraseCompiled(t reflect.Type, enclosingSlices []reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Interface:
		return Interface
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func:
		return Pointer
	case reflect.Slice:
		for _, outer := range enclosingSlices {
			if outer == t {
				return opaqueSlice
			}
		}
		return reflect.SliceOf(eraseCompiled(t.Elem(), append(enclosingSlices, t)))
	case reflect.Array:
		return reflect.ArrayOf(t.Len(), eraseCompiled(t.Elem(), enclosingSlices))
	case reflect.Struct:
		fields := make([]reflect.Type, t.NumField())
		for i := range fields {
			fields[i] = eraseCompiled(t.Field(i).Type, enclosingSlices)
		}
		return Struct(fields...)
	}
	return basicsByKind[t.Kind()]
}
