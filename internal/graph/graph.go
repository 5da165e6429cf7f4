// Package graph finds the connected components and shortest paths of
// undirected graphs with non-negative edge lengths.
package graph

import "slices"

// Edge joins two vertices in both directions.
type Edge struct {
	From, To int32
	Length   float64
}

// Graph is an undirected graph stored as adjacency lists.
type Graph struct {
	start  []int // vertex v's edges are to[start[v]:start[v+1]]
	to     []int32
	length []float64
}

// Bytes is the memory that a list of edges and New take together.
func Bytes(edges int) float64 { return 72 * float64(edges) }

// New returns the graph of n vertices with the given edges, whose lengths must
// be finite and not negative. Loops are dropped, and of several edges between
// two vertices the shortest is kept.
func New(n int, edges []Edge) *Graph {
	type arc struct {
		to     int32
		length float64
	}
	start := make([]int, n+1)
	for _, e := range edges {
		start[e.From+1]++
		start[e.To+1]++
	}
	for v := range n {
		start[v+1] += start[v]
	}
	arcs := make([]arc, start[n])
	next := slices.Clone(start)
	for _, e := range edges {
		arcs[next[e.From]] = arc{e.To, e.Length}
		next[e.From]++
		arcs[next[e.To]] = arc{e.From, e.Length}
		next[e.To]++
	}

	g := &Graph{
		start:  make([]int, n+1),
		to:     make([]int32, 0, len(arcs)),
		length: make([]float64, 0, len(arcs)),
	}
	position := slices.Repeat([]int{-1}, n) // of the latest edge to each vertex
	for v := range n {
		for _, a := range arcs[start[v]:start[v+1]] {
			switch p := position[a.to]; {
			case int(a.to) == v:
			case p >= g.start[v]:
				g.length[p] = min(g.length[p], a.length)
			default:
				position[a.to] = len(g.to)
				g.to = append(g.to, a.to)
				g.length = append(g.length, a.length)
			}
		}
		g.start[v+1] = len(g.to)
	}
	return g
}

// Len returns the number of vertices.
func (g *Graph) Len() int { return len(g.start) - 1 }

// edges returns the far ends and the lengths of the edges at v.
func (g *Graph) edges(v int32) ([]int32, []float64) {
	lo, hi := g.start[v], g.start[v+1]
	return g.to[lo:hi], g.length[lo:hi]
}
