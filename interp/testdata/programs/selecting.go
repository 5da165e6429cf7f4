package main

import (
	"fmt"
	"time"
)

type message struct {
	from int
	body any
}

func main() {
	a, b := make(chan message, 2), make(chan message, 2)
	a <- message{1, 'x'}
	a <- message{1, nil}
	b <- message{2, []string{"y"}}
	close(a)
	close(b)
	got := map[int][]any{}

	var last [2]message
	for ok := false; a != nil || b != nil; {
		select {
		case last[0], ok = <-a:
			if !ok {
				a = nil
				break
			}
			got[1] = append(got[1], last[0].body)
		case m, more := <-b:
			if !more {
				b = nil
				continue
			}
			got[m.from] = append(got[m.from], m.body)
		}
	}
	fmt.Println(got, last)

	replies := make(chan chan error, 1)
	select {
	case replies <- make(chan error, 3):
		fmt.Println(cap(<-replies))
	case <-time.After(time.Hour):
	}
}
