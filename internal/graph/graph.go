// Package graph finds the connected components and shortest paths of
// undirected graphs with non-negative edge lengths.
package graph

import (
	"slices"

	"github.com/eigenbook/eigenbook/internal/csr"
)

// Edge joins two vertices in both directions.
type Edge struct {
	From, To int32
	Length   float64
}

// Graph is an undirected graph. Row v holds the far ends and the lengths of the edges at v.
type Graph struct{ csr.Matrix[float64] }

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
	csr.Starts(start)
	arcs := make([]arc, start[n])
	next := slices.Clone(start)
	for _, e := range edges {
		arcs[next[e.From]] = arc{e.To, e.Length}
		next[e.From]++
		arcs[next[e.To]] = arc{e.From, e.Length}
		next[e.To]++
	}

	g := &Graph{csr.Matrix[float64]{
		Start: make([]int, n+1),
		Index: make([]int32, 0, len(arcs)),
		Value: make([]float64, 0, len(arcs)),
	}}
	position := slices.Repeat([]int{-1}, n) // of the latest edge to each vertex
	for v := range n {
		for _, a := range arcs[start[v]:start[v+1]] {
			switch p := position[a.to]; {
			case int(a.to) == v:
			case p >= g.Start[v]:
				g.Value[p] = min(g.Value[p], a.length)
			default:
				position[a.to] = len(g.Index)
				g.Index = append(g.Index, a.to)
				g.Value = append(g.Value, a.length)
			}
		}
		g.Start[v+1] = len(g.Index)
	}
	return g
}
