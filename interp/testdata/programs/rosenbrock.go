package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/optimize"
)

type counter struct{ calls int }

func (c *counter) Init() error { return nil }
func (c *counter) Record(*optimize.Location, optimize.Operation, *optimize.Stats) error {
	c.calls++
	return nil
}

func main() {
	f := func(x []float64) float64 { return math.Pow(1-x[0], 2) + 100*math.Pow(x[1]-x[0]*x[0], 2) }
	problem := optimize.Problem{Func: f}
	rec := new(counter)

	res, err := optimize.Minimize(problem, []float64{-1, 1}, &optimize.Settings{Recorder: rec}, &optimize.NelderMead{})
	fmt.Printf("%.3f %v %v %v\n", res.X, res.Status, err, rec.calls > 0)
}
