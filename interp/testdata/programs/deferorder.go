package main

import (
	"fmt"
)

type res struct{ name string }

func (r res) close()     { fmt.Println("close", r.name) }
func (r *res) flush()    { fmt.Println("flush", r.name) }
func open(s string) *res { fmt.Println("open", s); return &res{s} }
func work() (a, b int) {
	r := open("one")
	defer r.close()
	defer r.flush()
	defer open("two").close()
	r.name = "renamed"
	m := map[int]int{1: 1}
	defer func() { b += len(m) }()
	defer delete(m, 1)
	defer recover()
	a, b = 1, 2
	return b, a
}

func main() {
	fmt.Println(work())

	var fs []func()
	for i := 0; i < 6; i++ {
		fs = append(fs, func() { i *= 10; fmt.Print(i, " ") })
		i++
	}
	for _, f := range append(fs, fs...) {
		f()
	}
}
