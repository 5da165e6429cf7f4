package display

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Branching is a result that is a tree of clusters.
type Branching interface{ Tree() labeled.Tree }

// Dendrogram draws the tree of cluster.Hierarchical, with the rows' names down
// the side and each cluster of the cut in the colour that [Scatter] gives it. Of
// more than 100 rows it draws the top 40 branches, and says how many rows each holds.
func Dendrogram(result Branching) *Figure {
	const mostRows, topBranches, pixelsPerLeaf = 100, 40, 16
	return newFigure("Dendrogram", func(f *Figure) error {
		if isNil(result) {
			return errors.New("the result is nil: check the error of the call that made it")
		}
		d, err := newDendrogram(result.Tree())
		if err != nil {
			return err
		}
		leaves := d.rows
		if leaves > mostRows {
			leaves = topBranches
			f.chart.Notes = append(f.chart.Notes, locale.Sprintf("The top %d branches of a tree of %d rows", leaves, d.rows))
		}
		d.firstDrawn = 2*d.rows - leaves
		if clusters := len(slices.Compact(slices.Sorted(slices.Values(d.Clusters)))); clusters > 1 && clusters <= leaves {
			if d.colors, err = newColoring(d.Clusters, d.rows); err != nil {
				return err
			}
			f.chart.Legend.Title = locale.Text("Cluster")
			for _, entry := range d.colors.entries {
				entry.Key = chart.LineKey
				f.chart.Legend.Entries = append(f.chart.Legend.Entries, entry)
			}
		}
		d.place(2*d.rows - 2)

		p := f.chart.Plot
		p.Y.Tick.Marker, p.Y.Min, p.Y.Max = d.leaves, -0.6, float64(leaves)-0.4
		p.X.Min, p.X.Max = 0, 1.04*d.Merges[d.rows-2].Height
		if p.X.Max == 0 {
			p.X.Max = 1
		}
		f.chart.Size = chart.Pixels(440, max(200, float64(70+pixelsPerLeaf*leaves)))
		f.chart.Size.X += d.leaves.Width()
		f.chart.Add(d.brackets)
		f.Axes(locale.Text("Distance at merging"), "")
		f.summary += ": " + count(d.rows, "row")
		return nil
	})
}

// dendrogram lays a tree out. Nodes are numbered as in [labeled.Merge].
type dendrogram struct {
	labeled.Tree
	rows       int
	firstDrawn int // the nodes before it are leaves
	colors     coloring

	leaves   chart.Names // from the bottom up
	brackets chart.Brackets
}

func newDendrogram(tree labeled.Tree) (*dendrogram, error) {
	rows := len(tree.Merges) + 1
	if rows == 1 {
		return nil, errors.New("the tree is empty: check the error of the call that made it")
	}
	if tree.RowNames != nil && len(tree.RowNames) != rows {
		return nil, fmt.Errorf("%s for %s", count(len(tree.RowNames), "name"), count(rows, "row"))
	}
	used := make([]bool, 2*rows)
	for m, merge := range tree.Merges {
		for _, node := range []int{merge.Left, merge.Right} {
			if node < 0 || node >= rows+m || used[node] || !chart.Finite(merge.Height) {
				return nil, fmt.Errorf("merge %d is %+v, but must join two rows or earlier merges, each once, at a finite height", m, merge)
			}
			used[node] = true
		}
	}
	return &dendrogram{Tree: tree, rows: rows}, nil
}

// place lays out what hangs from a node. It returns where the node is, and the
// style of its cluster if it lies within one.
func (d *dendrogram) place(node int) (x, y float64, style *chart.Style) {
	if node < d.firstDrawn {
		return d.placeLeaf(node)
	}
	merge := d.Merges[node-d.rows]
	bracket := chart.Bracket{X: merge.Height}
	for side, child := range []int{merge.Right, merge.Left} {
		bracket.Ends[side].X, bracket.Ends[side].Y, bracket.Style[side] = d.place(child)
	}
	d.brackets = append(d.brackets, bracket)
	if bracket.Style[0] == bracket.Style[1] {
		style = bracket.Style[0]
	}
	return merge.Height, (bracket.Ends[0].Y + bracket.Ends[1].Y) / 2, style
}

func (d *dendrogram) placeLeaf(node int) (x, y float64, style *chart.Style) {
	name := strconv.Itoa(node)
	if node >= d.rows {
		name = locale.Sprintf("(%d rows)", d.Merges[node-d.rows].Size)
	} else if d.RowNames != nil {
		name = d.RowNames[node]
	}
	d.leaves = append(d.leaves, name)
	for node >= d.rows {
		node = d.Merges[node-d.rows].Left
	}
	if d.colors.class != nil {
		style = &d.colors.entries[d.colors.class[node]].Style
	}
	return 0, float64(len(d.leaves) - 1), style
}
