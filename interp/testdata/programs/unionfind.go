package main

import (
	"fmt"
	"strings"
)

type Sets[T comparable] struct{ parent map[T]T }

func (s *Sets[T]) Find(x T) T {
	p, ok := s.parent[x]
	if !ok {
		return x
	}
	s.parent[x] = s.Find(p)
	return s.parent[x]
}

func (s *Sets[T]) Union(a, b T) bool {
	if s.parent == nil {
		s.parent = make(map[T]T)
	}
	if a, b = s.Find(a), s.Find(b); a != b {
		s.parent[a] = b
	}
	return a != b
}

type site struct {
	name string
	at   [2]float32
	tag  any
	_    int
}

func main() {
	var s Sets[any]
	a, b := site{name: "a", tag: 1}, site{name: "a", tag: 1.0}
	fmt.Println(s.Union(a, b), s.Union(b, 3), s.Union(a, 3), s.Union(int8(3), nil))

	var t Sets[site]
	fmt.Println(t.Union(a, b), t.Find(site{name: strings.ToLower("A"), tag: 1}) == b, s.Find(a), t)
}
