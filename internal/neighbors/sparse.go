package neighbors

import (
	"context"
	"fmt"
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/csr"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// NearestOf is Nearest for rows that may be sparse. Those are never made dense
// all at once.
func NearestOf(ctx context.Context, ref linalg.Samples, query *linalg.Samples, k int, metric Metric) (*Lists, error) {
	if ref.Sparse == nil {
		return inDenseBlocks(ref, query, func(query *mat.Dense) (*Lists, error) { return Nearest(ctx, linalg.ToMat(ref.Dense), query, k, metric) })
	}
	ruler, err := newSparseRuler(ctx, ref.Sparse, metric)
	if err != nil {
		return nil, err
	}
	return ruler.find(ctx, query, func(s *search) error { return s.wantNearest(k) })
}

// WithinOf is Within for the rows of one matrix that may be sparse.
func WithinOf(ctx context.Context, ref linalg.Samples, radius float64, metric Metric) (*Lists, error) {
	if ref.Sparse == nil {
		return Within(ctx, linalg.ToMat(ref.Dense), nil, radius, metric)
	}
	ruler, err := newSparseRuler(ctx, ref.Sparse, metric)
	if err != nil {
		return nil, err
	}
	return ruler.find(ctx, nil, func(s *search) error { return s.wantWithin(radius) })
}

// inDenseBlocks gives find the queries. Sparse ones come in dense blocks no
// larger than the references.
func inDenseBlocks(ref linalg.Samples, query *linalg.Samples, find func(*mat.Dense) (*Lists, error)) (*Lists, error) {
	if query == nil {
		return find(nil)
	}
	if query.Sparse == nil {
		return find(linalg.ToMat(query.Dense))
	}
	all := &Lists{Start: []int{0}}
	for lo := 0; lo < query.Rows; lo += ref.Rows {
		lists, err := find(linalg.ToMat(query.Sparse.Expand(lo, min(lo+ref.Rows, query.Rows))))
		if err != nil {
			return nil, err
		}
		for i := range lists.Len() {
			all.Append(lists.Row(i))
		}
	}
	return all, nil
}

// A sparseRuler measures from a sparse row to all references at once. It visits
// only the references that share a column with the row.
type sparseRuler struct {
	metric   Metric
	scale    float64 // brings the entries near 1
	ref      sparsePoints
	byColumn *csr.Matrix[float64]
}

// sparsePoints are rows times the ruler's scale or, for Cosine, of length 1.
type sparsePoints struct {
	csr.Matrix[float64]
	size []float64 // each row's squared length, or for Manhattan its sum of magnitudes
}

func newSparseRuler(ctx context.Context, ref *linalg.Sparse, metric Metric) (r *sparseRuler, err error) {
	if err := memory.Check(20*float64(len(ref.Value))+16*float64(ref.Cols), fmt.Sprintf("searching %d rows for neighbours", ref.Len())); err != nil {
		return nil, err
	}
	r = &sparseRuler{metric: metric, scale: 1}
	if metric != Cosine {
		r.scale = linalg.UnitScale(floats.Norm(ref.Value, math.Inf(1)))
	}
	r.ref = r.prepare(ref)
	r.byColumn, err = r.ref.Transpose(ctx, ref.Cols)
	return r, err
}

func (r *sparseRuler) prepare(s *linalg.Sparse) sparsePoints {
	p := sparsePoints{s.Matrix, make([]float64, s.Len())}
	p.Value = floats.ScaleTo(make([]float64, len(s.Value)), r.scale, s.Value)
	for i := range p.size {
		switch _, value := p.Row(i); r.metric {
		case Cosine:
			floats.Scale(inverseNorm(value), value)
			p.size[i] = 1
		case Manhattan:
			p.size[i] = floats.Norm(value, 1)
		default:
			p.size[i] = linalg.Dot(value, value)
		}
	}
	return p
}

// measure sets out to the distances from row i of p to the references.
func (r *sparseRuler) measure(out []float64, p sparsePoints, i int) {
	// First out gets half of what the shared columns take off the two sizes.
	clear(out)
	index, value := p.Row(i)
	for e, column := range index {
		refs, others := r.byColumn.Row(int(column))
		v, others := value[e], others[:len(refs)]
		if r.metric == Manhattan {
			for f, j := range refs {
				if (v < 0) == (others[f] < 0) {
					out[j] += min(math.Abs(v), math.Abs(others[f]))
				}
			}
			continue
		}
		for f, j := range refs {
			out[j] += v * others[f]
		}
	}
	const cancels = 1e-3
	var gaps []float64
	unit := 1 / r.scale
	for j, shared := range out {
		sizes := p.size[i] + r.ref.size[j]
		gap := sizes - 2*shared
		if !(gap > cancels*sizes) || len(index) == 0 && r.ref.Start[j] == r.ref.Start[j+1] {
			gaps = r.gaps(gaps[:0], index, value, j)
			if gap = linalg.Dot(gaps, gaps); r.metric == Manhattan {
				gap = floats.Norm(gaps, 1)
			}
		}
		switch r.metric {
		case Cosine:
			out[j] = gap / 2
		case Manhattan:
			out[j] = gap * unit
		default:
			out[j] = math.Sqrt(gap) * unit
		}
	}
}

// gaps appends the differences between a row and reference j.
func (r *sparseRuler) gaps(gaps []float64, index []int32, value []float64, j int) []float64 {
	otherIndex, other := r.ref.Row(j)
	for len(index) > 0 && len(otherIndex) > 0 {
		var a, b float64
		column := min(index[0], otherIndex[0])
		if index[0] == column {
			a, index, value = value[0], index[1:], value[1:]
		}
		if otherIndex[0] == column {
			b, otherIndex, other = other[0], otherIndex[1:], other[1:]
		}
		gaps = append(gaps, a-b)
	}
	return append(append(gaps, value[:len(index)]...), other[:len(otherIndex)]...)
}

// eachRow shows visit the distances from each row of p to the references.
func (r *sparseRuler) eachRow(ctx context.Context, p sparsePoints, visit func(i int, distances []float64) error) error {
	return eachBlock(ctx, p.Len(), 32, func(lo, hi int) error {
		distances := make([]float64, r.ref.Len())
		for i := lo; i < hi; i++ {
			r.measure(distances, p, i)
			if err := visit(i, distances); err != nil {
				return err
			}
		}
		return nil
	})
}

// find answers the queries, or with nil the references' own rows, once want has
// said what to look for.
func (r *sparseRuler) find(ctx context.Context, query *linalg.Samples, want func(*search) error) (*Lists, error) {
	p := r.ref
	if query != nil {
		rows, err := query.Compress()
		if err != nil {
			return nil, err
		}
		p = r.prepare(rows)
	}
	s := &search{ref: &points{n: r.ref.Len()}, query: &points{n: p.Len()}, self: query == nil, radius: math.Inf(1)}
	if err := want(s); err != nil {
		return nil, err
	}
	err := r.eachRow(ctx, p, func(i int, distances []float64) error {
		best := s.newShortlist()
		s.offerAll(&best, i, distances)
		return s.store(i, best.matches)
	})
	if err != nil {
		return nil, err
	}
	return s.result()
}

// SparseRanks is pairwise.Ranks for sparse rows.
func SparseRanks(ctx context.Context, x *linalg.Sparse, metric Metric, lists *Lists) ([]int32, error) {
	r, err := newSparseRuler(ctx, x, metric)
	if err != nil {
		return nil, err
	}
	ranks := make([]int32, len(lists.Index))
	return ranks, r.eachRow(ctx, r.ref, func(i int, distances []float64) error {
		index, _ := lists.Row(i)
		var listed shortlist
		for _, j := range index {
			listed.matches = append(listed.matches, match{distances[j], j})
		}
		sortMatches(listed.matches)
		own, count := listed.matches, ranks[lists.Start[i]:lists.Start[i+1]]
		for j, distance := range distances {
			if rival := (match{distance, int32(j)}); j != i && !own[len(own)-1].before(rival) {
				count[sort.Search(len(own), func(e int) bool { return !own[e].before(rival) })]++
			}
		}
		for e := 1; e < len(count); e++ {
			count[e] += count[e-1]
		}
		return nil
	})
}
