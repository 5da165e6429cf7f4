package neighbors

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Small whole numbers make every order of summation exact.
func wholeNumbers[T float32 | float64](r *rand.Rand, n int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(r.IntN(41) - 20)
	}
	return x
}

func TestKernelsEqualTheirTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 70 {
		a, b := wholeNumbers[float64](r, n), wholeNumbers[float64](r, n)
		if got, want := squaredGap(a, b, 2, 3), squaredGapGo(a, b, 2, 3); got != want {
			t.Errorf("squaredGap of %d: got %v, want %v", n, got, want)
		}
		if got, want := absoluteGap(a, b), absoluteGapGo(a, b); got != want {
			t.Errorf("absoluteGap of %d: got %v, want %v", n, got, want)
		}

		width := lanes * (1 + n%5)
		query, data, rows := wholeNumbers[float32](r, width), wholeNumbers[float32](r, 9*width), make([]int32, n)
		for i := range rows {
			rows[i] = r.Int32N(9)
		}
		got, want := make([]float32, n+4), make([]float32, n+4)
		squaredGaps(got, query, data, rows)
		squaredGapsGo(want, query, data, rows)
		if !slices.Equal(got, want) {
			t.Errorf("squaredGaps of %d: got %v, want %v", n, got, want)
		}
		absoluteGaps(got, query, data, rows)
		absoluteGapsGo(want, query, data, rows)
		if !slices.Equal(got, want) {
			t.Errorf("absoluteGaps of %d: got %v, want %v", n, got, want)
		}

		scores, bias := wholeNumbers[float32](r, n), wholeNumbers[float32](r, n)
		hits, wantHits := make([]int32, n+lanes), make([]int32, n+lanes)
		hits, wantHits = hits[:below(hits, scores, bias, 2)], wantHits[:belowGo(wantHits, scores, bias, 2)]
		if !slices.Equal(hits, wantHits) {
			t.Errorf("below of %d: got %v, want %v", n, hits, wantHits)
		}
	}
}

func TestCodeKernelsEqualTheirTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for cols := 1; cols < 300; cols += 1 + cols/4 {
		const rows = 37
		s := must(must(newSearch(generate(rows, cols, 1, normal), nil, Euclidean)).sketched(t.Context()))
		k, stride := s.refSketch, s.refSketch.rows.Stride

		a, b := wholeNumbers[float32](r, stride), wholeNumbers[float32](r, stride)
		squares, largest := gapSizes(a, b)
		if wantSquares, wantLargest := gapSizesGo(a, b); squares != wantSquares || largest != wantLargest {
			t.Errorf("gapSizes of %d: got %v and %v, want %v and %v", cols, squares, largest, wantSquares, wantLargest)
		}
		queries, want := make([]uint8, codeRows*stride), make([]uint8, stride)
		encode(queries, a, b, 1.5)
		if encodeGo(want, a, b, 1.5); !slices.Equal(queries[:stride], want) {
			t.Errorf("encode of %d: got %v, want %v", cols, queries[:stride], want)
		}

		// A row times itself makes the greatest sum.
		var factors [codeRows]float32
		for i := range factors {
			factors[i], _ = encodeRow(queries[i*stride:], k.padded(i), k.origin)
		}
		c := newCode(k, k.every, k.origin, make([]float32, rows))
		products, twins := make([]float32, codeRows*tileCols), make([]float32, codeRows*tileCols)
		byteProducts(products, queries, c.panels, c.ends, &factors)
		if byteProductsGo(twins, queries, c.panels, c.ends, &factors); !slices.Equal(products, twins) {
			t.Errorf("byteProducts of %d: got %v, want %v", cols, products[:rows], twins[:rows])
		}
		if square := 2 * k.halfSquare(0); products[0] < 0.97*square || products[0] > 1.03*square {
			t.Errorf("a row of %d times itself is %v, want %v", cols, products[0], square)
		}
	}
}
