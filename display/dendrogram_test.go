package display

import (
	"slices"
	"testing"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

type fixedTree labeled.Tree

func (t fixedTree) Tree() labeled.Tree { return labeled.Tree(t) }

func TestDendrogram(t *testing.T) {
	tree := fixedTree{
		Merges:   []labeled.Merge{{Left: 0, Right: 2, Height: 1, Size: 2}, {Left: 1, Right: 3, Height: 4, Size: 3}},
		Clusters: []int{0, 1, 0}, RowNames: []string{"a", "b", "c"},
	}
	f := Dendrogram(tree)
	if _, err := Render(f); err != nil {
		t.Fatal(err)
	}
	if leaves := f.Plot().Y.Tick.Marker.(chart.Names); !slices.Equal(leaves, chart.Names{"c", "a", "b"}) {
		t.Errorf("the leaves are %q", leaves)
	}
	top := f.chart.Layers[0].(chart.Brackets)[1]
	if top.X != 4 || top.Ends[0].X != 1 || top.Ends[0].Y != 0.5 || top.Ends[1].Y != 2 || *top.Style[0] == *top.Style[1] {
		t.Errorf("the top bracket is %+v", top)
	}
	tree.Merges[1].Right = 4
	for _, bad := range []Branching{nil, fixedTree{}, tree} {
		if Dendrogram(bad).Err() == nil {
			t.Errorf("%v gives no error", bad)
		}
	}
}
