package main

import (
	"fmt"
	"reflect"
)

type Expr interface {
	eval(map[string]float64) float64
}

type (
	Num float64
	Var string
	Bin struct {
		Op   rune
		L, R Expr
	}
)

func (n Num) eval(map[string]float64) float64     { return float64(n) }
func (v Var) eval(env map[string]float64) float64 { return env[string(v)] }
func (b Bin) eval(env map[string]float64) float64 {
	l, r := b.L.eval(env), b.R.eval(env)
	if b.Op == '+' {
		return l + r
	}
	return l * r
}

func derive(e Expr) Expr {
	switch e := e.(type) {
	case Num, nil:
		return Num(0)
	case Var:
		return Num(1)
	case Bin:
		if e.Op == '+' {
			return Bin{'+', derive(e.L), derive(e.R)}
		}
		return Bin{'+', Bin{'*', derive(e.L), e.R}, Bin{'*', e.L, derive(e.R)}}
	}
	panic("unknown")
}

func main() {
	var e Expr = Bin{'*', Var("x"), Bin{'+', Var("x"), Num(2)}}
	d := derive(e)

	fmt.Printf("%v\n%#v\n%v %v\n", d, e, d.eval(map[string]float64{"x": 3}), d == derive(e))
	fmt.Println(map[Expr]int{e: 1}[Bin{'*', Var("x"), Bin{'+', Var("x"), Num(2)}}], reflect.DeepEqual(d, e))
}
