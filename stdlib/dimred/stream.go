package dimred

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Stream finds the PCA or SVD of more rows than fit in memory. Add the rows in
// blocks, best of some thousands, then call PCA or SVD; a second pass with the
// result's Transform gives the scores. The zero value is an empty stream.
//
// A stream keeps only the columns' means and their scatter matrix, so its memory
// grows with the square of the columns and not with the rows. The results are
// those of all rows at once, except that where columns nearly repeat each other,
// singular values below about 1e-7 of the largest are lost.
//
// To work in parallel, give each goroutine a stream of its own and Merge them.
type Stream struct {
	columns columns
	rows    int
	// The mean is origin + offset, which keeps its digits far from zero.
	origin, offset []float64
	scatter        linalg.Dense // about the mean; the upper triangle
	size           []float64    // roughly the greatest magnitude in each column
}

// NewStream returns an empty stream.
func NewStream() *Stream { return &Stream{} }

// Rows returns the number of rows that have been added.
func (s *Stream) Rows() int { return orDefault(s).rows }

// Add takes in a block of rows, and keeps no reference to it. After an error the
// stream is as it was.
func (s *Stream) Add(X mat.Matrix) error { return s.AddContext(context.Background(), X) }

// AddContext is [Stream.Add] under a context.
func (s *Stream) AddContext(ctx context.Context, X mat.Matrix) (err error) {
	defer named("Stream.Add", &err)
	in, err := readShape(ctx, X, 1)
	if err != nil {
		return err
	}
	if err := s.accepts(in.columns()); err != nil {
		return err
	}
	if err := memory.Check(40*float64(in.Cols)*float64(in.Cols), fmt.Sprintf("a stream of %d columns", in.Cols)); err != nil {
		return fmt.Errorf("%w; use fewer columns, or PCA on a sample of the rows", err)
	}
	summary, err := in.summarize(ctx)
	if err != nil {
		return err
	}
	block := Stream{
		columns: in.columns(), rows: in.Rows, origin: summary.Mean, offset: summary.Residue,
		scatter: linalg.New[float64](in.Cols, in.Cols), size: make([]float64, in.Cols),
	}
	for j, mean := range summary.Mean {
		if block.size[j] = max(math.Abs(mean), summary.Deviation[j]); block.size[j] > streamRange {
			return fmt.Errorf("in %s, %w", block.columns.describe(j), linalg.ErrNotFinite)
		}
	}
	if err := linalg.Syrk(ctx, 1, in.Standardized(summary.Mean, nil).T(), 0, block.scatter); err != nil {
		return err
	}
	s.absorb(block)
	return nil
}

// streamRange bounds the numbers, and their reciprocals, whose squares can be
// summed safely. A stream cannot rescale, for it has not seen the later rows.
const streamRange = 1e130

// Merge takes in all the rows of another stream, which is left as it is.
func (s *Stream) Merge(other *Stream) (err error) {
	defer named("Stream.Merge", &err)
	if other == nil {
		return errNilStream
	}
	if other.rows == 0 {
		return nil
	}
	if err := s.accepts(other.columns); err != nil {
		return err
	}
	s.absorb(*other)
	return nil
}

var errNilStream = errors.New("the stream is nil; make one with NewStream")

func (s *Stream) accepts(c columns) error {
	switch {
	case s == nil:
		return errNilStream
	case s.rows == 0:
		return nil
	}
	return s.columns.match(c)
}

// absorb pools two sets of rows: their scatters add up, together with that of
// their two means about the common one.
func (s *Stream) absorb(other Stream) {
	n := other.columns.count
	if s.rows == 0 {
		s.origin, s.offset, s.size = slices.Clone(other.origin), slices.Clone(other.offset), make([]float64, n)
		s.scatter = linalg.New[float64](n, n)
	}
	if s.columns.names == nil {
		s.columns = other.columns
	}
	share := float64(other.rows) / float64(s.rows+other.rows)
	apart := make([]float64, n)
	for j := range n {
		apart[j] = (other.origin[j] - s.origin[j]) + (other.offset[j] - s.offset[j])
		s.offset[j] += share * apart[j]
		s.size[j] = max(s.size[j], other.size[j])
	}
	for j := range n {
		row := s.scatter.Row(j)[j:]
		linalg.Axpy(1, other.scatter.Row(j)[j:], row)
		linalg.Axpy(float64(s.rows)*share*apart[j], apart[j:], row)
	}
	s.rows += other.rows
}

// PCA returns the principal components of the rows so far, as [PCA] would, but
// with no Embedding. More rows may be added afterwards.
func (s *Stream) PCA(k int, options *PCAOptions) (*PCAResult, error) {
	return s.PCAContext(context.Background(), k, options)
}

// PCAContext is [Stream.PCA] under a context.
func (s *Stream) PCAContext(ctx context.Context, k int, options *PCAOptions) (_ *PCAResult, err error) {
	defer named("Stream.PCA", &err)
	in, summary, err := s.standIns(ctx, 2, orDefault(options).Standardize)
	if err != nil {
		return nil, err
	}
	clear(in.Row(0))
	r, err := fitPCA(ctx, in, nil, summary, k, orDefault(options))
	if err != nil {
		return nil, err
	}
	r.Embedding = nil
	return r, nil
}

// SVD returns the singular values and V of the rows so far, as [SVD] would, but
// with no Embedding or U. More rows may be added afterwards.
func (s *Stream) SVD(k int, options *SVDOptions) (*SVDResult, error) {
	return s.SVDContext(context.Background(), k, options)
}

// SVDContext is [Stream.SVD] under a context.
func (s *Stream) SVDContext(ctx context.Context, k int, options *SVDOptions) (_ *SVDResult, err error) {
	defer named("Stream.SVD", &err)
	in, summary, err := s.standIns(ctx, 1, false)
	if err != nil {
		return nil, err
	}
	r, err := fitSVD(ctx, in, summary, k, orDefault(options))
	if err != nil {
		return nil, err
	}
	r.Embedding = nil
	return r, nil
}

// standIns returns a few rows with the same Gram matrix as all those added. The
// first stands for their mean, and the others for their scatter about it.
func (s *Stream) standIns(ctx context.Context, minRows int, everyColumnCounts bool) (input, linalg.Summary, error) {
	switch {
	case ctx == nil:
		return input{}, linalg.Summary{}, intake.ErrNilContext
	case s == nil:
		return input{}, linalg.Summary{}, errNilStream
	case s.rows < minRows:
		return input{}, linalg.Summary{}, fmt.Errorf("the stream has %d rows, but needs at least %d; call Add first", s.rows, minRows)
	}
	greatest := floats.Max(s.size)
	for j, size := range s.size {
		if size > 0 && size < 1/streamRange && (everyColumnCounts || size == greatest) {
			return input{}, linalg.Summary{}, fmt.Errorf("in %s, %w", s.columns.describe(j), errTooSmall)
		}
	}
	factor, err := linalg.Factor(ctx, s.scatter)
	if err != nil {
		return input{}, linalg.Summary{}, err
	}
	summary := s.summary()
	rows := linalg.New[float64](max(1+factor.Rows, min(s.rows, s.columns.count)), s.columns.count)
	linalg.Axpy(math.Sqrt(float64(s.rows)), summary.Mean, rows.Row(0))
	linalg.Copy(rows.RowRange(1, 1+factor.Rows), factor)
	return input{Dense: rows, names: s.columns.names}, summary, nil
}

func (s *Stream) summary() linalg.Summary {
	summary := linalg.Summary{Rows: s.rows}
	for j, origin := range s.origin {
		summary.Mean = append(summary.Mean, origin+s.offset[j])
		summary.Deviation = append(summary.Deviation, math.Sqrt(s.scatter.At(j, j)/float64(s.rows)))
	}
	return summary
}

// Tables describes the stream for display.
func (s *Stream) Tables() []labeled.Table {
	summary := s.summary()
	return []labeled.Table{labeled.Columns(locale.Sprintf("Stream of %d rows", s.rows), s.columns.labels(),
		labeled.Column{Name: locale.Text("mean"), Values: summary.Mean}, labeled.Column{Name: locale.Text("deviation"), Values: summary.Deviation})}
}
