package main

import (
	"encoding/json"
	"fmt"
	"slices"
)

type Setter[T any] interface {
	*T
	Set(string)
}

func parseAll[T any, P Setter[T]](ss ...string) []T {
	out := make([]T, len(ss))
	for i, s := range ss {
		P(&out[i]).Set(s)
	}
	return out
}

type Length int

func (l *Length) Set(s string) { *l = Length(len(s)) }

type Tagged struct {
	Length
	Tag string
}

type Vec []Length

func scale[S ~[]E, E ~int | ~float64](s S, k E) S {
	r := slices.Clone(s)
	for i := range r {
		r[i] *= k
	}
	return r
}

func size[T ~string | ~[]byte](v T) int { return len(append([]byte(nil), v...)) + int(v[0]) }
func main() {
	fmt.Printf("%+v\n", parseAll[Tagged]("a", "bcd"))

	fmt.Printf("%#v %v\n", scale(Vec(parseAll[Length]("xy")), 4), size("a")+size(json.RawMessage("1")))
}
