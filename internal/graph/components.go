package graph

import "slices"

// Components tracks the connected components of a graph whose edges arrive one by one.
type Components struct {
	parent, size []int
	count        int
}

// NewComponents returns n vertices, each alone in its component.
func NewComponents(n int) *Components {
	c := &Components{parent: make([]int, n), size: slices.Repeat([]int{1}, n), count: n}
	for v := range c.parent {
		c.parent[v] = v
	}
	return c
}

// Count returns the number of components.
func (c *Components) Count() int { return c.count }

// Largest returns the number of vertices in the largest component.
func (c *Components) Largest() int { return slices.Max(c.size) }

// Join merges the components of u and v.
func (c *Components) Join(u, v int) {
	u, v = c.Root(u), c.Root(v)
	if u == v {
		return
	}
	if c.size[u] < c.size[v] {
		u, v = v, u
	}
	c.parent[v] = u
	c.size[u] += c.size[v]
	c.count--
}

// Root returns the vertex that stands for the component of v, until the next Join.
func (c *Components) Root(v int) int {
	for c.parent[v] != v {
		c.parent[v] = c.parent[c.parent[v]]
		v = c.parent[v]
	}
	return v
}
