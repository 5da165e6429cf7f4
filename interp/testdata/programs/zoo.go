package main

import (
	"fmt"
	"strings"
)

type Animal interface {
	Name() string
	Sound() string
}

type named struct{ name string }

func (n named) Name() string     { return n.name }
func (n *named) Rename(s string) { n.name = s }
func (named) Sound() string      { return "..." }

type Dog struct{ *named }

func (Dog) Sound() string { return "woof" }

type Loud struct {
	Animal
	times int
}

func (l Loud) Sound() string { return strings.Repeat(l.Animal.Sound(), l.times) }
func main() {
	d := Dog{&named{"Rex"}}
	early, rename := d.Name, Dog.Rename
	rename(d, "Max")

	for _, a := range []Animal{d, Loud{d, 2}, &Loud{named{"fish"}, 1}, struct{ Dog }{d}} {
		_, can := a.(interface{ Rename(string) })
		fmt.Printf("%T %s %s %v\n", a, a.Name(), Animal.Sound(a), can)
	}
	fmt.Println(early())
}
