package dimred

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// indefinite is the eigenvalue below which rounding cannot be the cause.
const indefinite = -1e-8

// correlations is the correlation matrix of the columns that vary.
type correlations struct {
	in              input
	samples         int       // 0 if the matrix was given
	mean, deviation []float64 // of every column, as a Scaler has them
	varying         []int

	// With far more columns than rows the matrix would
	// dwarf the data, and is known only as rootᵀ·root.
	matrix, root linalg.Dense
}

// readCorrelations correlates the columns of X or, if the matrix is given,
// checks it. ifGiven says what to do with such a matrix passed as rows.
func readCorrelations(ctx context.Context, X mat.Matrix, given bool, ifGiven string) (*correlations, error) {
	if given {
		in, err := readInput(ctx, X, 1)
		if err != nil {
			return nil, err
		}
		c := &correlations{in: in}
		return c, c.adopt(ctx)
	}
	in, err := readShape(ctx, X, 2)
	if err != nil {
		return nil, err
	}
	if in.looksLikeCorrelations(ctx) {
		return nil, fmt.Errorf("this is a correlation matrix, not rows of samples; %s", ifGiven)
	}
	c := &correlations{in: in, samples: in.Rows}
	return c, c.compute(ctx)
}

func (in input) looksLikeCorrelations(ctx context.Context) bool {
	for i := range min(in.Rows, in.Cols) {
		if !(math.Abs(in.At(i, i)-1) < 1e-6) {
			return false
		}
	}
	_, err := in.checkSymmetric(ctx, "")
	return err == nil
}

// adopt rescales a given correlation or covariance matrix to a unit diagonal.
func (c *correlations) adopt(ctx context.Context) error {
	if _, err := c.in.checkSymmetric(ctx, "a correlation matrix"); err != nil {
		return err
	}
	p := c.in.Cols
	c.mean, c.deviation = make([]float64, p), slices.Repeat([]float64{1}, p)
	roots := make([]float64, p)
	for j := range p {
		if roots[j] = math.Sqrt(c.in.At(j, j)); !(roots[j] > 0) {
			return fmt.Errorf("row %d, column %d is %v, but a correlation matrix has 1 on its diagonal", j, j, c.in.At(j, j))
		}
		c.varying = append(c.varying, j)
	}
	c.matrix = linalg.New[float64](p, p)
	for i := range p {
		for j := i; j < p; j++ {
			r := c.in.At(i, j) / roots[i] / roots[j]
			if math.Abs(r) > 1+1e-9 {
				return fmt.Errorf("row %d, column %d means a correlation of %.4g, but one must lie between -1 and 1", i, j, r)
			}
			c.matrix.Set(i, j, r)
		}
	}
	return linalg.MirrorParallel(ctx, c.matrix)
}

func (c *correlations) compute(ctx context.Context) error {
	n, p := c.in.Rows, c.in.Cols
	summary, err := c.in.summarize(ctx)
	if err != nil {
		return err
	}
	c.mean = summary.Mean
	if c.deviation, err = standardScales(summary, c.in.columns()); err != nil {
		return err
	}
	for j, deviation := range withoutRounding(summary.Deviation, summary.Mean) {
		if deviation > 0 {
			c.varying = append(c.varying, j)
		}
	}
	if len(c.varying) == 0 {
		return errors.New("every column is constant, so there are no correlations")
	}
	scale := reciprocals(c.deviation)
	floats.Scale(1/math.Sqrt(float64(n)), scale)
	unit := c.in.Standardized(c.mean, scale)
	if c.size() > 2*n && c.size() > fewVariables {
		c.root = c.withoutConstants(linalg.Clone(unit))
		return ctx.Err()
	}
	if err := c.multiplyOut(ctx, unit.T()); err != nil {
		return err
	}
	if c.size() < p {
		c.matrix = c.withoutConstants(linalg.Clone(c.withoutConstants(c.matrix).T()))
	}
	return nil
}

// withoutConstants removes the constant columns from m, in place.
func (c *correlations) withoutConstants(m linalg.Dense) linalg.Dense {
	for i := 0; i < m.Rows && c.size() < m.Cols; i++ {
		row := m.Row(i)
		for to, from := range c.varying {
			row[to] = row[from]
		}
	}
	return m.ColRange(0, c.size())
}

// spread returns m with a row of zeros added for each constant column.
func (c *correlations) spread(m linalg.Dense) *mat.Dense {
	full := mat.NewDense(c.in.Cols, m.Cols, nil)
	for i, j := range c.varying {
		full.SetRow(j, m.Row(i))
	}
	return c.in.columns().weights(linalg.FromMat(full), "F")
}

func (c *correlations) constant() (columns []int) {
	for j := range c.in.Cols {
		if _, varies := slices.BinarySearch(c.varying, j); !varies {
			columns = append(columns, j)
		}
	}
	return columns
}

func (c *correlations) size() int { return len(c.varying) }

func (c *correlations) isStored() bool { return c.matrix.Data != nil }

// store makes sure that the matrix has been formed.
func (c *correlations) store(ctx context.Context) error {
	if c.isStored() {
		return nil
	}
	return c.multiplyOut(ctx, c.root.T())
}

// multiplyOut sets the matrix to root·rootᵀ.
func (c *correlations) multiplyOut(ctx context.Context, root linalg.View[float64]) (err error) {
	p, _ := root.Dims()
	if err := memory.Check(4*8*float64(p)*float64(p), fmt.Sprintf("the correlation matrix of %d columns", p)); err != nil {
		return fmt.Errorf("%w; use fewer columns, or PCA", err)
	}
	c.matrix, err = linalg.CorrelateUnit(progress.Span(ctx, "Correlating", 0, 100), root)
	return err
}

// mostRank is the greatest rank that the numbers of rows and columns allow.
func (c *correlations) mostRank() int {
	if c.samples == 0 {
		return c.size()
	}
	return min(c.size(), c.samples-1)
}

// rank counts the sorted eigenvalues that are more than rounding.
func (c *correlations) rank(values []float64) (rank int) {
	for rank < len(values) && values[rank] > 1e-14*float64(c.size())*values[0] {
		rank++
	}
	return rank
}

// apply sets each row of dst to the matrix times that row of src.
func (c *correlations) apply(ctx context.Context, dst, src linalg.Dense) error {
	if c.isStored() {
		return linalg.MulSymmetric(ctx, dst, src, c.matrix)
	}
	along, err := linalg.Mul(ctx, c.root, src.T())
	if err != nil {
		return err
	}
	// A product is quicker with its large factor on the left.
	product, err := linalg.Mul(ctx, c.root.T(), along)
	if err == nil {
		linalg.Copy(dst, product.T())
	}
	return err
}

// eigen returns the k leading eigenpairs.
func (c *correlations) eigen(ctx context.Context, k int) (linalg.Eigen, error) {
	if c.isStored() {
		return linalg.TopEigen(ctx, c.matrix, k)
	}
	svd, err := linalg.TopSVD(ctx, c.root.Standardized(nil, nil), linalg.Rank{Count: k})
	floats.Mul(svd.Values, svd.Values)
	return linalg.Eigen{Values: svd.Values, Vectors: svd.Axes}, err
}

func identity(n int) linalg.Dense {
	m := linalg.New[float64](n, n)
	for i := range n {
		m.Set(i, i, 1)
	}
	return m
}
