package rt

import (
	"reflect"
	"unsafe"
)

type number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// Conversion returns the conversion between the real numbers at two addresses,
// or nil for other types. A float that is out of range gives what the processor
// gives, which depends on both types.
func Conversion(from, to reflect.Type) func(to, from unsafe.Pointer) {
	if choose := conversionsFrom[sized(from.Kind())]; choose != nil {
		return choose(sized(to.Kind()))
	}
	return nil
}

func sized(kind reflect.Kind) reflect.Kind {
	switch kind {
	case reflect.Int:
		return reflect.Int64
	case reflect.Uint, reflect.Uintptr:
		return reflect.Uint64
	}
	return kind
}

var conversionsFrom = map[reflect.Kind]func(reflect.Kind) func(to, from unsafe.Pointer){
	reflect.Int8: conversion[int8], reflect.Int16: conversion[int16], reflect.Int32: conversion[int32], reflect.Int64: conversion[int64],
	reflect.Uint8: conversion[uint8], reflect.Uint16: conversion[uint16], reflect.Uint32: conversion[uint32], reflect.Uint64: conversion[uint64],
	reflect.Float32: conversion[float32], reflect.Float64: conversion[float64],
}

func conversion[F number](to reflect.Kind) func(to, from unsafe.Pointer) {
	return map[reflect.Kind]func(to, from unsafe.Pointer){
		reflect.Int8: convert[F, int8], reflect.Int16: convert[F, int16], reflect.Int32: convert[F, int32], reflect.Int64: convert[F, int64],
		reflect.Uint8: convert[F, uint8], reflect.Uint16: convert[F, uint16], reflect.Uint32: convert[F, uint32], reflect.Uint64: convert[F, uint64],
		reflect.Float32: convert[F, float32], reflect.Float64: convert[F, float64],
	}[to]
}

func convert[F, T number](to, from unsafe.Pointer) { *(*T)(to) = T(*(*F)(from)) }
