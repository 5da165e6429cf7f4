package dimred

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Trustworthiness says, from 0 to 1, how far the k nearest neighbours of each
// point in the embedding Z are also near it in the data X. It is 1 if Z invents
// no neighbours, and about 0.5 for a random Z. The count k must be less than
// half the number of rows. Time grows with the square of the rows, memory linearly.
// A metric, if one is given, measures X; Z is always Euclidean.
func Trustworthiness(X, Z mat.Matrix, k int, metric ...Metric) (float64, error) {
	return TrustworthinessContext(context.Background(), X, Z, k, metric...)
}

// TrustworthinessContext is [Trustworthiness] under a context.
func TrustworthinessContext(ctx context.Context, X, Z mat.Matrix, k int, metric ...Metric) (_ float64, err error) {
	defer named("Trustworthiness", &err)
	data, embedding, err := readSpaces(ctx, X, Z, metric)
	if err != nil {
		return 0, err
	}
	return rankAgreement(ctx, embedding, data, k)
}

// Continuity is the converse of [Trustworthiness]: it says, from 0 to 1, how far
// the k nearest neighbours of each row of the data X stay near it in the
// embedding Z. It is 1 if Z tears no neighbours apart.
func Continuity(X, Z mat.Matrix, k int, metric ...Metric) (float64, error) {
	return ContinuityContext(context.Background(), X, Z, k, metric...)
}

// ContinuityContext is [Continuity] under a context.
func ContinuityContext(ctx context.Context, X, Z mat.Matrix, k int, metric ...Metric) (_ float64, err error) {
	defer named("Continuity", &err)
	data, embedding, err := readSpaces(ctx, X, Z, metric)
	if err != nil {
		return 0, err
	}
	return rankAgreement(ctx, data, embedding, k)
}

// A space is some rows, and the metric that measures them.
type space struct {
	input
	metric Metric
}

func readSpaces(ctx context.Context, X, Z mat.Matrix, metric []Metric) (data, embedding space, err error) {
	if data.metric, err = oneMetric(metric); err == nil {
		data.input, embedding.input, err = readPairWith(ctx, readSearchable, data.metric, X, Z, 3)
	}
	return data, embedding, err
}

func (s space) ranks(ctx context.Context, lists *neighbors.Lists) ([]int32, error) {
	if s.sparse != nil {
		return neighbors.SparseRanks(ctx, s.sparse, s.metric, lists)
	}
	return pairwise.Ranks(ctx, s.Dense, s.metric, lists)
}

// readPair reads data and a second matrix that has a row for each of its rows.
func readPair(ctx context.Context, metric Metric, X, Z mat.Matrix, minRows int) (data, second input, err error) {
	return readPairWith(ctx, readMeasured, metric, X, Z, minRows)
}

func readPairWith(ctx context.Context, read func(context.Context, mat.Matrix, Metric, int) (input, error), metric Metric, X, Z mat.Matrix, minRows int) (data, second input, err error) {
	if data, err = read(ctx, X, metric, minRows); err != nil {
		return data, second, fmt.Errorf("in the first matrix: %w", err)
	}
	if second, err = readInput(ctx, Z, 1); err != nil {
		return data, second, fmt.Errorf("in the second matrix: %w", err)
	}
	if data.Rows != second.Rows {
		err = fmt.Errorf("the first matrix has %d rows and the second %d; they must hold the same samples in the same order", data.Rows, second.Rows)
	}
	return data, second, err
}

// rankAgreement takes each row's k nearest in one space, and charges for how far
// beyond k they rank in the other.
func rankAgreement(ctx context.Context, chosenIn, rankedIn space, k int) (float64, error) {
	n := chosenIn.Rows
	if err := checkComponents(k, 1, (n-1)/2, "fewer neighbours than half the rows"); err != nil {
		return 0, err
	}
	lists, err := neighbors.NearestOf(ctx, chosenIn.samples(), nil, k, chosenIn.metric)
	if err != nil {
		return 0, err
	}
	ranks, err := rankedIn.ranks(ctx, lists)
	if err != nil {
		return 0, err
	}
	var excess float64
	for _, rank := range ranks {
		excess += float64(max(int(rank)-k, 0))
	}
	return 1 - 2*excess/(float64(n)*float64(k)*float64(2*n-3*k-1)), nil
}

// NeighborAccuracy returns the share of the rows of Z whose class wins the vote
// of their k nearest other rows; a tied vote goes to the least label. It says
// how well an embedding keeps classes apart. Labels are []int or []string.
func NeighborAccuracy(Z mat.Matrix, labels labeled.Labels, k int) (float64, error) {
	return NeighborAccuracyContext(context.Background(), Z, labels, k)
}

// NeighborAccuracyContext is [NeighborAccuracy] under a context.
func NeighborAccuracyContext(ctx context.Context, Z mat.Matrix, labels labeled.Labels, k int) (_ float64, err error) {
	defer named("NeighborAccuracy", &err)
	in, err := readSearchable(ctx, Z, Euclidean, 2)
	if err != nil {
		return 0, err
	}
	classes, err := readClasses(labels, in.Rows)
	if err != nil {
		return 0, err
	}
	lists, err := neighbors.NearestOf(ctx, in.samples(), nil, k, Euclidean)
	if err != nil {
		return 0, err
	}
	right, err := parallel.Sum(ctx, in.Rows, parallel.Grain(16*k), func(lo, hi int) (right float64) {
		votes := make([]int, k)
		for i := lo; i < hi; i++ {
			index, _ := lists.Row(i)
			for e, j := range index {
				votes[e] = classes.ofRow[j]
			}
			if commonest(votes) == classes.ofRow[i] {
				right++
			}
		}
		return right
	})
	return right / float64(in.Rows), err
}

// commonest sorts the votes, and returns the least of those that occur most often.
func commonest(votes []int) int {
	slices.Sort(votes)
	winner, lead := votes[0], 1
	for i, vote := range votes {
		if i >= lead && votes[i-lead] == vote {
			winner, lead = vote, lead+1
		}
	}
	return winner
}

// Stress returns the sum over all pairs of the squared difference between their
// distance in the table D and in the embedding Z. It is what [SMACOF] minimises.
func Stress(D, Z mat.Matrix) (float64, error) { return StressContext(context.Background(), D, Z) }

// StressContext is [Stress] under a context.
func StressContext(ctx context.Context, D, Z mat.Matrix) (_ float64, err error) {
	defer named("Stress", &err)
	table, embedding, err := readPair(ctx, Precomputed, D, Z, 2)
	if err != nil {
		return 0, err
	}
	ruler, err := pairwise.NewRuler(ctx, embedding.Dense, Euclidean)
	if err != nil {
		return 0, err
	}
	byRow := make([]float64, table.Rows)
	err = pairwise.Scan(ctx, "distances", table.Rows, table.Rows, ruler.Distances, func(tile linalg.Dense, i, j int) {
		for r := range tile.Rows {
			gaps := tile.Row(r)
			floats.AddScaledTo(gaps, table.Row(i + r)[j:][:len(gaps)], -ruler.Unit, gaps)
			byRow[i+r] += linalg.Dot(gaps, gaps) / 2
		}
	})
	return finiteNumber(floats.Sum(byRow), err)
}

// finiteNumber returns x, unless its computation failed with err or overflowed.
func finiteNumber(x float64, err error) (float64, error) {
	if err == nil && !(math.Abs(x) <= math.MaxFloat64) {
		err = linalg.ErrNotFinite
	}
	if err != nil {
		return 0, err
	}
	return x, nil
}
