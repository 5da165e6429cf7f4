package main

import (
	"fmt"
)

func try(name string, f func()) {
	defer func() { r := recover(); _, isErr := r.(error); fmt.Println(name, r, isErr) }()
	f()
}

type shape interface{ area() int }
type box struct{ w []int }

func (b box) area() int { return b.w[0] }
func double() (n int) {
	defer func() { recover(); n *= 2 }()
	defer func() { n += 3; panic("second") }()
	panic("first")
}

func main() {
	xs, zero := []int{1, 2}, 0
	try("slice", func() { _ = xs[1:zero] })
	try("array", func() { _ = [3]int(xs) })
	try("assert", func() { _ = any(xs).(shape) })
	try("compare", func() { _ = shape(box{}) == shape(box{}) })
	try("key", func() { _ = map[any]int{box{}: 1} })
	try("close", func() { c := make(chan int); close(c); c <- 1 })
	try("make", func() { _ = make([]int, zero-1) })
	try("shift", func() { _ = 1 << (zero - 1) })
	try("none", func() { panic(nil) })

	fmt.Println(double())
}
