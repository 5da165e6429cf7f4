package main

import (
	"fmt"
	"iter"
	"math"

	"gonum.org/v1/gonum/integrate/quad"
)

type State = [2]float64
type System func(t float64, y State) State

func axpy(a float64, x, y State) State {
	for i := range len(x) {
		y[i] += a * x[i]
	}
	return y
}

func (f System) Steps(y State, h float64) iter.Seq2[float64, State] {
	return func(yield func(float64, State) bool) {
		for t := 0.0; yield(t, y); t += h {
			k := f(t, y)
			y = axpy(h, f(t+h/2, axpy(h/2, k, y)), y)
		}
	}
}

func main() {
	pendulum := System(func(_ float64, y State) State { return State{y[1], -math.Sin(y[0])} })
	var t float64
	var y State

	for t, y = range pendulum.Steps(State{1}, 1.0/64) {
		if y[0] < 0 {
			break
		}
	}
	fmt.Printf("%v %.5f %.6f\n", t, y, quad.Fixed(math.Sin, 0, math.Pi, 12, nil, 2))
}
