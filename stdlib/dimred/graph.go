package dimred

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/graph"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Graph lists each point's neighbours. [Neighbors] and [NeighborsWithin] make
// one from data, nearest first; one can also be written by hand.
type Graph struct {
	// Index[i] holds the row numbers of point i's neighbours.
	Index [][]int
	// Distance[i] holds their distances from point i.
	Distance [][]float64
}

// Neighbors finds the k other rows that are nearest to each row of X, by the
// metric if one is given, and otherwise by Euclidean distance. Of rows that are
// equally far, the earlier comes first.
func Neighbors(X mat.Matrix, k int, metric ...Metric) (*Graph, error) {
	return NeighborsContext(context.Background(), X, k, metric...)
}

// NeighborsContext is [Neighbors] under a context.
func NeighborsContext(ctx context.Context, X mat.Matrix, k int, metric ...Metric) (_ *Graph, err error) {
	defer named("Neighbors", &err)
	by, err := oneMetric(metric)
	if err != nil {
		return nil, err
	}
	in, err := readSearchable(ctx, X, by, 2)
	if err != nil {
		return nil, err
	}
	return newGraph(neighbors.NearestOf(ctx, in.samples(), nil, k, by))
}

// NeighborsWithin finds the other rows that are no farther than radius from
// each row of X. The metric is as for [Neighbors].
func NeighborsWithin(X mat.Matrix, radius float64, metric ...Metric) (*Graph, error) {
	return NeighborsWithinContext(context.Background(), X, radius, metric...)
}

// NeighborsWithinContext is [NeighborsWithin] under a context.
func NeighborsWithinContext(ctx context.Context, X mat.Matrix, radius float64, metric ...Metric) (_ *Graph, err error) {
	defer named("NeighborsWithin", &err)
	by, err := oneMetric(metric)
	if err != nil {
		return nil, err
	}
	in, err := readSearchable(ctx, X, by, 2)
	if err != nil {
		return nil, err
	}
	return newGraph(neighbors.WithinOf(ctx, in.samples(), radius, by))
}

func newGraph(lists *neighbors.Lists, err error) (*Graph, error) {
	if err != nil {
		return nil, err
	}
	index := make([]int, len(lists.Index))
	for e, j := range lists.Index {
		index[e] = int(j)
	}
	g := &Graph{Index: make([][]int, lists.Len()), Distance: make([][]float64, lists.Len())}
	for i := range g.Index {
		lo, hi := lists.Start[i], lists.Start[i+1]
		g.Index[i], g.Distance[i] = index[lo:hi:hi], lists.Value[lo:hi:hi]
	}
	return g, nil
}

// edges checks a graph that may have been written by hand, and that a table of
// its pairs fits in memory.
func (g *Graph) edges() ([]graph.Edge, error) {
	if g == nil || len(g.Index) == 0 {
		return nil, errors.New("the graph is nil or has no points; check the error of the call that made it")
	}
	n := len(g.Index)
	if len(g.Distance) != n {
		return nil, fmt.Errorf("the graph has %d lists in Index but %d in Distance; each needs one list for each point", n, len(g.Distance))
	}
	if err := checkTableFits(squareBytes(n), n, "use a sample of the rows"); err != nil {
		return nil, err
	}
	var edges []graph.Edge
	for i, index := range g.Index {
		if len(g.Distance[i]) != len(index) {
			return nil, fmt.Errorf("point %d has %d neighbours but %d distances", i, len(index), len(g.Distance[i]))
		}
		for e, j := range index {
			length := g.Distance[i][e]
			if j < 0 || j >= n {
				return nil, fmt.Errorf("point %d has the neighbour %d, but the points are 0 to %d", i, j, n-1)
			}
			if !(length >= 0 && length <= math.MaxFloat64/float64(n)) {
				return nil, fmt.Errorf("the distance from point %d to point %d is %v, but must be from 0 to %.3g", i, j, length, math.MaxFloat64/float64(n))
			}
			edges = append(edges, graph.Edge{From: int32(i), To: int32(j), Length: length})
		}
	}
	return edges, nil
}

// Matrix returns the n×n table of the lengths of the edges, which join each
// point and its neighbours in both directions. It has 0 on the diagonal and
// +Inf where there is no edge: the table from which Floyd's algorithm starts.
func (g *Graph) Matrix() (*mat.Dense, error) { return g.MatrixContext(context.Background()) }

// MatrixContext is [Graph.Matrix] under a context.
func (g *Graph) MatrixContext(ctx context.Context) (_ *mat.Dense, err error) {
	defer named("Graph.Matrix", &err)
	edges, err := g.edges()
	if err != nil {
		return nil, err
	}
	table, err := linalg.NewLarge(ctx, len(g.Index), len(g.Index))
	if err != nil {
		return nil, err
	}
	if err := graph.New(table.Rows, edges).WriteEdges(ctx, table); err != nil {
		return nil, err
	}
	return linalg.ToMat(table), nil
}

// Tables describes the graph for display.
func (g *Graph) Tables() []labeled.Table {
	if g == nil {
		return nil
	}
	return []labeled.Table{listTable(locale.Text("Neighbours of each point"), g.Index), listTable(locale.Text("Their distances"), g.Distance)}
}

func listTable[Number int | float64](title string, lists [][]Number) labeled.Table {
	t := labeled.Table{Title: title, Rows: len(lists), Cell: func(i, j int) labeled.Cell {
		if j >= len(lists[i]) {
			return labeled.Cell{}
		}
		return labeled.Number(float64(lists[i][j]))
	}}
	for _, list := range lists {
		t.Cols = max(t.Cols, len(list))
	}
	return t
}

// PathAlgorithm is a way to find all shortest paths. All give the same lengths.
type PathAlgorithm int

const (
	// Fastest, the default, searches from many nearby points at once.
	Fastest = PathAlgorithm(graph.Batched)
	// Dijkstra settles the points in order of their distance from each start.
	Dijkstra = PathAlgorithm(graph.Dijkstra)
	// Floyd admits one more point as a stopover in each of n passes over the table.
	Floyd = PathAlgorithm(graph.Floyd)
	// BellmanFord tries every edge again until no path gets shorter.
	BellmanFord = PathAlgorithm(graph.BellmanFord)
	// SPFA is BellmanFord with a queue of the points whose paths got shorter.
	SPFA = PathAlgorithm(graph.SPFA)
)

// String returns the name of the algorithm.
func (a PathAlgorithm) String() string {
	return optionName(a, "PathAlgorithm", "Fastest", "Dijkstra", "Floyd", "BellmanFord", "SPFA")
}

func (a PathAlgorithm) check() error {
	if a < Fastest || a > SPFA {
		return fmt.Errorf("the algorithm is %v, but must be Fastest, Dijkstra, Floyd, BellmanFord or SPFA", a)
	}
	return nil
}

// ShortestPaths returns the n×n table of the shortest path's length between
// every two points, and +Inf where there is no path. Edges go both ways.
func ShortestPaths(g *Graph, algorithm PathAlgorithm) (*mat.Dense, error) {
	return ShortestPathsContext(context.Background(), g, algorithm)
}

// ShortestPathsContext is [ShortestPaths] under a context.
func ShortestPathsContext(ctx context.Context, g *Graph, algorithm PathAlgorithm) (_ *mat.Dense, err error) {
	defer named("ShortestPaths", &err)
	if err := algorithm.check(); err != nil {
		return nil, err
	}
	edges, err := g.edges()
	if err != nil {
		return nil, err
	}
	table, err := graph.New(len(g.Index), edges).ShortestPaths(ctx, graph.Algorithm(algorithm))
	if err != nil {
		return nil, err
	}
	return linalg.ToMat(table), nil
}
