package display

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
)

// Graph draws points as [Scatter] does, or as [Scatter3D] if they have three
// columns, and joins each row i to the rows listed in neighbors[i].
func Graph(points mat.Matrix, neighbors [][]int, by any) *Figure {
	return newFigure("Graph", func(f *Figure) error {
		if err := f.scatterOrSpace(points, by); err != nil {
			return err
		}
		return f.addEdges(neighbors)
	})
}

// scatterOrSpace draws three columns in a box, and any other number in a plane.
func (f *Figure) scatterOrSpace(points mat.Matrix, by any) error {
	if _, cols, err := dims(points); err == nil && cols == 3 {
		return f.scatter3D(points, by)
	}
	return f.scatter(points, by)
}

// Edges joins the point of each row i to those of the rows in neighbors[i], as [Graph] does.
func (f *Figure) Edges(neighbors [][]int) *Figure {
	return f.changePoints("Edges", func(f *Figure) error { return f.addEdges(neighbors) })
}

func (f *Figure) addEdges(neighbors [][]int) error {
	rows := len(f.points.X)
	if len(neighbors) != rows {
		return fmt.Errorf("%s of neighbours for %s", count(len(neighbors), "list"), count(rows, "row"))
	}
	later := make([][]int, rows) // so that an edge that both ends list is drawn once
	for i, list := range neighbors {
		if err := f.checkRows(list); err != nil {
			return fmt.Errorf("neighbours of row %d: %w", i, err)
		}
		for _, j := range list {
			if i != j && f.points.Has(i) && f.points.Has(j) {
				later[min(i, j)] = append(later[min(i, j)], max(i, j))
			}
		}
	}
	edges := &chart.Edges{Points: f.points}
	for i, list := range later {
		slices.Sort(list)
		for _, j := range slices.Compact(list) {
			edges.Pairs = append(edges.Pairs, [2]int{i, j})
		}
	}
	f.putUnderPoints(edges)
	f.summary += ", " + count(len(edges.Pairs), "edge")
	return nil
}

func (f *Figure) putUnderPoints(layers ...chart.Layer) {
	f.chart.Layers = slices.Insert(f.chart.Layers, slices.Index(f.chart.Layers, chart.Layer(f.points)), layers...)
	f.chart.Fit()
}
