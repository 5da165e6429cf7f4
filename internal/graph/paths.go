package graph

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

const stage = "shortest paths"

// Algorithm is a way to find all shortest paths. All give the same lengths,
// Floyd up to rounding and the others to the last bit.
type Algorithm int

const (
	// Batched searches from many nearby sources at once, and is the fastest.
	Batched Algorithm = iota
	// Dijkstra settles the vertices in order of distance from each source.
	Dijkstra
	// Floyd admits one more vertex as a stopover in each of n passes.
	Floyd
	// BellmanFord relaxes every edge until nothing changes.
	BellmanFord
	// SPFA is BellmanFord with a queue of the vertices that changed.
	SPFA
)

// ShortestPaths returns the length of the shortest path between every two
// vertices, which is +Inf where there is none. The table is exactly symmetric.
func (g *Graph) ShortestPaths(ctx context.Context, algorithm Algorithm) (linalg.Dense, error) {
	table, err := linalg.NewLarge(ctx, g.Len(), g.Len())
	if err != nil {
		return table, err
	}
	switch algorithm {
	case Batched:
		err = g.batched(ctx, table)
	case Dijkstra:
		err = g.fromEachSource(ctx, table, (*search).dijkstra)
	case Floyd:
		err = g.floyd(ctx, table)
	case BellmanFord:
		err = g.fromEachSource(ctx, table, (*search).bellmanFord)
	case SPFA:
		err = g.fromEachSource(ctx, table, (*search).spfa)
	default:
		panic("graph: unknown algorithm")
	}
	if err != nil {
		return linalg.Dense{}, err
	}
	// A path's length rounds differently from its two ends, so one end decides.
	return table, linalg.MirrorParallel(ctx, table)
}

// fromEachSource fills the table by one search for each row.
func (g *Graph) fromEachSource(ctx context.Context, table linalg.Dense, run func(s *search, ctx context.Context, source int32, distance []float64)) error {
	searches := make([]search, parallel.Workers())
	return parallel.ForWorker(ctx, g.Len(), 1, func(worker, source, _ int) {
		s := &searches[worker]
		if s.Graph == nil {
			*s = search{Graph: g, queued: make([]bool, g.Len())}
		}
		row := table.Row(source)
		Unreach(row)
		row[source] = 0
		run(s, ctx, int32(source), row)
		if worker == 0 {
			_ = progress.Report(ctx, stage, source+1, g.Len())
		}
	})
}

// WriteEdges sets table to the lengths of the paths with at most one edge.
func (g *Graph) WriteEdges(ctx context.Context, table linalg.Dense) error {
	return parallel.For(ctx, g.Len(), parallel.Grain(g.Len()), func(lo, hi int) {
		for v := lo; v < hi; v++ {
			row := table.Row(v)
			Unreach(row)
			row[v] = 0
			to, length := g.Row(v)
			for e, u := range to {
				row[u] = length[e]
			}
		}
	})
}

// floyd works on the upper triangle alone.
func (g *Graph) floyd(ctx context.Context, table linalg.Dense) error {
	n, err := g.Len(), g.WriteEdges(ctx, table)
	via := make([]float64, n)
	for stop := 0; stop < n && err == nil; stop++ {
		for v := range via {
			via[v] = table.At(min(v, stop), max(v, stop))
		}
		_ = parallel.For(ctx, n, parallel.Grain(n/4), func(lo, hi int) {
			for v := lo; v < hi; v++ {
				Relax(table.Row(v)[v:], via[v:], via[v])
			}
		})
		err = progress.Report(ctx, stage, stop+1, n)
	}
	return err
}

// Unreach sets every distance to +Inf.
func Unreach(x []float64) {
	if len(x) > 0 {
		x[0] = math.Inf(1)
	}
	for done := 1; done < len(x); done *= 2 {
		copy(x[done:], x[:done])
	}
}
