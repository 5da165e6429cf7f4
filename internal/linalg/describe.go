package linalg

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Summary describes each column of some rows.
type Summary struct {
	Rows int
	Mean []float64
	// Residue is the true mean less Mean, which had to be rounded. It matters
	// when means far from zero are subtracted from each other.
	Residue []float64
	// Deviation is the root of the mean squared distance from the mean.
	// It is exactly 0 for a constant column.
	Deviation []float64
}

// Describe summarises the columns of m, which has at least one row, at any
// scale or offset. It returns ErrNotFinite if m holds NaN or infinity.
func Describe(ctx context.Context, m Dense) (Summary, error) {
	groups, err := DescribeGroups(ctx, m, nil, 1)
	if err != nil {
		return Summary{}, err
	}
	return groups[0], nil
}

// DescribeGroups is Describe for each group of rows. Row i belongs to group[i],
// which is below count, and no group is empty.
func DescribeGroups(ctx context.Context, m Dense, group []int, count int) ([]Summary, error) {
	// Measuring from a member of the group keeps the sums of squares from cancelling.
	origins, sizes := New[float64](count, m.Cols), make([]int, count)
	if group == nil {
		Copy(origins, m.RowRange(0, 1))
		sizes[0] = m.Rows
	}
	for i, g := range group {
		if sizes[g]++; sizes[g] == 1 {
			copy(origins.Row(g), m.Row(i))
		}
	}
	s, err := sumColumns(ctx, m, group, origins, nil)
	if err != nil {
		return nil, err
	}
	scale := slices.Repeat([]float64{1}, m.Cols)
	if slices.ContainsFunc(s.reach.Data, func(reach float64) bool { return reach != 0 && (reach < 1e-100 || reach > 1e100) }) {
		// Squares would overflow or vanish, so start again with each column near 1.
		magnitudes, err := sumColumns(ctx, m, nil, New[float64](1, m.Cols), nil)
		if err != nil {
			return nil, err
		}
		for j, greatest := range magnitudes.reach.Data {
			scale[j] = UnitScale(greatest)
		}
		Copy(origins, origins.Standardized(nil, scale))
		if s, err = sumColumns(ctx, m, group, origins, scale); err != nil {
			return nil, err
		}
	}

	summaries := make([]Summary, count)
	for g, size := range sizes {
		// The sums' own rows become the results.
		summaries[g] = Summary{Rows: size, Mean: s.sum.Row(g), Residue: s.reach.Row(g), Deviation: s.squares.Row(g)}
		for j, origin := range origins.Row(g) {
			if err := summaries[g].finish(j, origin, scale[j]); err != nil {
				return nil, err
			}
		}
	}
	return summaries, nil
}

// finish completes column j, whose Mean and Deviation hold the sum and the sum
// of squares of its elements times scale, less origin.
func (s Summary) finish(j int, origin, scale float64) error {
	offset := s.Mean[j] / float64(s.Rows)
	variance := s.Deviation[j]/float64(s.Rows) - offset*offset
	if math.IsNaN(variance) || math.IsInf(variance, 0) {
		return ErrNotFinite
	}
	s.Mean[j] = (origin + offset) / scale
	s.Residue[j] = (origin - (origin + offset) + offset) / scale
	s.Deviation[j] = math.Sqrt(max(variance, 0)) / scale
	return nil
}

// columnSums has a row for each group. Reach is the greatest magnitude.
type columnSums struct{ sum, squares, reach Dense }

func newColumnSums(groups, cols int) columnSums {
	return columnSums{New[float64](groups, cols), New[float64](groups, cols), New[float64](groups, cols)}
}

// sumColumns sums m·scale - origins by group. A nil group or scale is left out.
func sumColumns(ctx context.Context, m Dense, group []int, origins Dense, scale []float64) (columnSums, error) {
	const strip = 800 // columns whose sums stay in the first-level cache
	total := newColumnSums(origins.Rows, m.Cols)
	grain := max(ceilDiv(m.Rows, 32), parallel.Grain(m.Cols), 64*origins.Rows)
	err := parallel.Fold(ctx, m.Rows, grain, func(s *columnSums, lo, hi int) {
		if s.sum.Data == nil {
			*s = newColumnSums(origins.Rows, m.Cols)
		}
		var scaled []float64
		for j := 0; j < m.Cols; j += strip {
			for i := lo; i < hi; i++ {
				x, at := m.Row(i)[j:min(j+strip, m.Cols)], j
				if scale != nil {
					scaled = scaled[:0]
					for n, v := range x {
						scaled = append(scaled, v*scale[j+n])
					}
					x = scaled
				}
				if group != nil {
					at += group[i] * m.Cols
				}
				simd.Accumulate(x, origins.Data[at:], s.sum.Data[at:], s.squares.Data[at:], s.reach.Data[at:])
			}
		}
	}, func(s *columnSums) {
		add(total.sum.Data, s.sum.Data)
		add(total.squares.Data, s.squares.Data)
		for n, reach := range s.reach.Data {
			total.reach.Data[n] = max(total.reach.Data[n], reach)
		}
		clear(s.sum.Data)
		clear(s.squares.Data)
	})
	return total, err
}
