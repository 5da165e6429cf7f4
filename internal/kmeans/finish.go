package kmeans

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Result is a partition in which no cluster is empty.
type Result struct {
	Labels  []int
	Centers linalg.Dense // the clusters' means
	Inertia float64
	// Converged says that each row's centre is also its nearest.
	Converged bool
}

// Nearest returns each row's nearest centre, and its distance from it.
func Nearest(ctx context.Context, x, centers linalg.Dense) (labels []int, distances []float64, err error) {
	nearest, err := neighbors.Nearest(ctx, linalg.ToMat(centers), linalg.ToMat(x), 1, neighbors.Euclidean)
	if err != nil {
		return nil, nil, err
	}
	labels = make([]int, x.Rows)
	for i, center := range nearest.Index {
		labels[i] = int(center)
	}
	return labels, nearest.Value, nil
}

// finish takes Lloyd's steps in full precision. After the sketch, one mostly
// shows that there is nothing left to do.
func finish(ctx context.Context, x, centers linalg.Dense, iterations int) (*Result, error) {
	r := &Result{Centers: centers}
	for step := 0; step < iterations && !r.Converged; step++ {
		labels, distances, err := Nearest(progress.Silent(ctx), x, centers)
		if err != nil {
			return nil, err
		}
		if err := fillEmpty(x, labels, distances, centers.Rows); err != nil {
			return nil, err
		}
		summaries, err := linalg.DescribeGroups(ctx, x, labels, centers.Rows)
		if err != nil {
			return nil, err
		}
		r.Converged, r.Labels, r.Inertia = slices.Equal(labels, r.Labels), labels, 0
		for c, cluster := range summaries {
			copy(centers.Row(c), cluster.Mean)
			r.Inertia += float64(cluster.Rows) * linalg.Dot(cluster.Deviation, cluster.Deviation)
		}
	}
	if math.IsInf(r.Inertia, 1) {
		return nil, neighbors.ErrOverflow
	}
	return r, nil
}

// fillEmpty gives each empty cluster the row that is farthest from its centre.
func fillEmpty(x linalg.Dense, labels []int, distances []float64, k int) error {
	sizes := make([]int, k)
	for _, c := range labels {
		sizes[c]++
	}
	for empty := slices.Index(sizes, 0); empty >= 0; empty = slices.Index(sizes, 0) {
		far := floats.MaxIdx(distances)
		if distances[far] == 0 {
			distinct := len(slices.DeleteFunc(sizes, func(size int) bool { return size == 0 }))
			return fmt.Errorf("k is %d, but must be from 1 to %d (the number of distinct rows)", k, distinct)
		}
		for i, distance := range distances {
			if d := neighbors.Euclidean.Distance(x.Row(i), x.Row(far)); d < distance {
				sizes[labels[i]]--
				sizes[empty]++
				labels[i], distances[i] = empty, d
			}
		}
	}
	return nil
}
