package main

import (
	"encoding/json"
	"fmt"
	"time"
)

type A struct{ X int }

func (a A) Who() string { return fmt.Sprint("A", a.X) }
func (a *A) Inc()       { a.X++ }

type B struct{ A }
type C struct{ A }
type D struct {
	B
	C
}

type E struct {
	D
	*A
}

type Box[T any] struct{ v T }

func (b Box[T]) Get() T { return b.v }

type F struct {
	Box[E]
	fmt.Stringer
}

func main() {
	e := E{A: &A{5}}
	e.Inc()
	e.B.Inc()
	(*C).Inc(&e.C)
	for _, v := range []any{e.B, &e.B, e.D, e} {
		_, who := v.(interface{ Who() string })
		_, inc := v.(interface{ Inc() })
		fmt.Println(who, inc)
	}

	f := F{Box[E]{e}, time.March}
	out, _ := json.Marshal(f.Get())
	fmt.Println(f, f.Box.v.Who(), string(out))
}
