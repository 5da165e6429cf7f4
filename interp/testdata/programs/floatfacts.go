package main

import (
	"fmt"
	"slices"
)

func kahan[F ~float32 | ~float64](xs ...F) (sum F) {
	var c F
	for _, x := range xs {
		y := x - c
		t := sum + y
		c, sum = t-sum-y, t
	}
	return
}

func main() {
	var naive float32
	xs := slices.Repeat([]float32{0.1}, 1000)
	for _, x := range xs {
		naive += x
	}
	fmt.Println(naive, kahan(xs...), 0.1+0.2, kahan(0.1, 0.2))

	zero := 0.0
	nan := zero / zero
	m := map[float64]int{nan: 1, -zero: 2}
	m[nan]++
	m[0]++
	var small int8 = -128
	fmt.Println(len(m), m[zero], min(nan, 1), min(zero, -zero), -1/zero, -small, small/-1, -7/2, -7%3, uint32(small), int(-2.7+zero), 1e21, float32(1<<24+1))
}
