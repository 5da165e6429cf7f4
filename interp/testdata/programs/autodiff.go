package main

import (
	"fmt"

	"gonum.org/v1/gonum/diff/fd"
)

type Field[T any] interface {
	Add(T) T
	Mul(T) T
}

type Dual struct{ V, D float64 }

func (a Dual) Add(b Dual) Dual { return Dual{a.V + b.V, a.D + b.D} }
func (a Dual) Mul(b Dual) Dual { return Dual{a.V * b.V, a.V*b.D + a.D*b.V} }

type Mod7 int8

func (a Mod7) Add(b Mod7) Mod7 { return (a + b) % 7 }
func (a Mod7) Mul(b Mod7) Mod7 { return a * b % 7 }
func Fold[T, A any](xs []T, acc A, f func(A, T) A) A {
	for _, x := range xs {
		acc = f(acc, x)
	}
	return acc
}

func Horner[T Field[T]](x T, cs ...T) T {
	return Fold(cs, *new(T), func(a, c T) T { return T.Add(a.Mul(x), c) })
}

func main() {
	fmt.Printf("%+v\n", Horner(Dual{2, 1}, Dual{V: 3}, Dual{}, Dual{V: 1}))

	fmt.Println(Horner[Mod7](3, 1, 2, 3), Fold([]Mod7{2, 3, 4}, 1, Mod7.Mul), fd.Derivative(func(x float64) float64 { return 3*x*x + 1 }, 2, &fd.Settings{Formula: fd.Central, Step: 0.5}))
}
