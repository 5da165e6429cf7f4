package graph

import "slices"

// Sets tracks the connected components of a graph whose edges arrive one by one.
type Sets struct {
	parent, size []int
	count        int
}

// NewSets returns n vertices, each alone in its component.
func NewSets(n int) *Sets {
	s := &Sets{parent: make([]int, n), size: slices.Repeat([]int{1}, n), count: n}
	for v := range s.parent {
		s.parent[v] = v
	}
	return s
}

// Count returns the number of components.
func (s *Sets) Count() int { return s.count }

// Join merges the components of u and v.
func (s *Sets) Join(u, v int) {
	u, v = s.root(u), s.root(v)
	if u == v {
		return
	}
	if s.size[u] < s.size[v] {
		u, v = v, u
	}
	s.parent[v] = u
	s.size[u] += s.size[v]
	s.count--
}

func (s *Sets) root(v int) int {
	for s.parent[v] != v {
		s.parent[v] = s.parent[s.parent[v]]
		v = s.parent[v]
	}
	return v
}
