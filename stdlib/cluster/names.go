package cluster

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Names returns the name of each row's cluster, to colour a figure or group a
// table by. A cluster is named by the commonest of its rows' titles; of several,
// by that of the row nearest its mean. Nil titles mean the row names of X. A name
// that two clusters would share gets their labels added, and [Noise] is "noise".
func Names(X mat.Matrix, labels labeled.Labels, titles []string) (_ []string, err error) {
	defer intake.Named("Names", &err)
	ctx := context.Background()
	x, _, err := intake.ReadMeasured(ctx, X, Euclidean, 1)
	if err != nil {
		return nil, err
	}
	ofRow, classes, err := intake.Classes(labels, x.Rows)
	if err != nil {
		return nil, err
	}
	if titles == nil {
		titles = labeled.RowNames(X)
	}
	if len(titles) != x.Rows {
		return nil, fmt.Errorf("there are %d titles for %d rows; give one for each row", len(titles), x.Rows)
	}
	summaries, err := linalg.DescribeGroups(ctx, x, ofRow, classes.Len())
	if err != nil {
		return nil, err
	}
	chosen := typicalRows(ofRow, classes.Len(), titles, func(i int) float64 { return Euclidean.Distance(x.Row(i), summaries[ofRow[i]].Mean) })
	byCluster, uses := make([]string, len(chosen)), map[string]int{}
	for c, row := range chosen {
		if byCluster[c] = titles[row]; classes.Value(c) == Noise {
			byCluster[c] = "noise"
		}
		uses[byCluster[c]]++
	}
	for c := range chosen {
		if uses[byCluster[c]] > 1 {
			byCluster[c] = fmt.Sprintf("%s (%s)", byCluster[c], classes.Name(c))
		}
	}
	names := make([]string, x.Rows)
	for i, c := range ofRow {
		names[i] = byCluster[c]
	}
	return names, nil
}

// typicalRows returns the most central of each cluster's rows with a commonest title.
func typicalRows(ofRow []int, clusters int, titles []string, distance func(row int) float64) []int {
	type use struct {
		cluster int
		title   string
	}
	counts := map[use]int{}
	for i, c := range ofRow {
		if titles[i] != "" {
			counts[use{c, titles[i]}]++
		}
	}
	chosen, most, least := make([]int, clusters), slices.Repeat([]int{-1}, clusters), make([]float64, clusters)
	for i, c := range ofRow {
		if count, d := counts[use{c, titles[i]}], distance(i); count > most[c] || count == most[c] && d < least[c] {
			chosen[c], most[c], least[c] = i, count, d
		}
	}
	return chosen
}
