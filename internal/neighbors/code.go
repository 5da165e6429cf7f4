package neighbors

import (
	"context"
	"math"
	"slices"
)

// A code holds one cell's rows as small whole numbers, whose products take a
// quarter of the time of float32's. Each row is measured from the cell's centre,
// and has its own step, so that the error shrinks with the cell. The scores'
// slack covers the usual error, not the worst: codes are for approximate searches.
type code struct {
	rows   []int32
	center []float32
	// panels holds codeCols rows at a time, in words of four columns.
	panels []int8
	ends   []panelEnd
	bias   []float32
}

// A panelEnd holds what turns a panel's sums into products.
// The assembly relies on the order of the fields.
type panelEnd struct {
	excess [codeCols]int32 // what the queries' codeZero adds to each sum
	step   [codeCols]float32
}

const (
	codeRows, codeCols = 4, 16 // of the kernel's tile
	word               = 4     // columns that lie together
	// A query's numbers are stored plus codeZero, since AVX2 wants one side unsigned.
	codeZero = 64
	// longestCode keeps the product of two rows within 16 bits.
	longestCode = 181
)

// suitsCodes says whether codes are quick, and fine enough, for such rows.
func suitsCodes(metric Metric, cols int) bool {
	return hasByteProducts && metric != Manhattan && cols <= 4096
}

// encodeRow writes row − center to dst, and returns the step and half the squared length.
func encodeRow(dst []uint8, row, center []float32) (step, halfSquare float32) {
	squares, largest := gapSizes(row, center)
	room := longestCode - sqrt(float32(len(row)))/2 // rounding may lengthen it so much
	step = max(sqrt(squares)/room, largest/(codeZero-1), 1e-18)
	encode(dst, row, center, 1/step)
	return step, squares / 2
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// newCode encodes the given rows, and raises their slack by the code's.
func newCode(k *sketch, rows []int32, center, slack []float32) code {
	depth, panels := (k.rows.Cols+word-1)/word*word, (len(rows)+codeCols-1)/codeCols
	c := code{rows, center, make([]int8, panels*codeCols*depth), make([]panelEnd, panels), make([]float32, len(rows))}
	encoded := make([]uint8, len(center))
	for at, i := range rows {
		step, halfSquare := encodeRow(encoded, k.padded(int(i)), center)
		panel, end, lane := c.panels[at/codeCols*codeCols*depth:], &c.ends[at/codeCols], at%codeCols
		var sum int32
		for col := 0; col < depth; col += word {
			src, dst := (*[word]uint8)(encoded[col:]), (*[word]int8)(panel[col*codeCols+lane*word:])
			*dst = [word]int8{int8(src[0] - codeZero), int8(src[1] - codeZero), int8(src[2] - codeZero), int8(src[3] - codeZero)}
			sum += int32(dst[0]) + int32(dst[1]) + int32(dst[2]) + int32(dst[3])
		}
		end.excess[lane], end.step[lane] = codeZero*sum, step
		// Two like rows, each rounded evenly, have a product with this standard error.
		usualError := step * sqrt(halfSquare/3)
		slack[i] += 2 * usualError
		c.bias[at] = halfSquare - slack[i]/2
	}
	return c
}

// compareCoded offers each row of a code to each of the sieves.
func (s *sketchedSearch) compareCoded(ctx context.Context, w *workspace, sieves []*sieve, c *code) error {
	stride := len(c.center)
	w.encoded = slices.Grow(w.encoded[:0], codeRows*stride)[:codeRows*stride]
	panelSize := len(c.panels) / max(len(c.ends), 1)
	for group := range slices.Chunk(sieves, codeRows) {
		var factors, own [codeRows]float32
		for i, v := range group {
			step, halfSquare := encodeRow(w.encoded[i*stride:], s.querySketch.padded(int(v.query)), c.center)
			factors[i], own[i] = -step, halfSquare-s.querySketch.slack[v.query]/2
		}
		for lo := 0; lo < len(c.rows); lo += tileCols {
			hi := min(lo+tileCols, len(c.rows))
			from, to := lo/codeCols, (hi+codeCols-1)/codeCols
			byteProducts(w.tile[:codeRows*tileCols], w.encoded, c.panels[from*panelSize:to*panelSize], c.ends[from:to], &factors)
			for i, v := range group {
				s.sift(v, own[i], w.tile[i*tileCols:][:hi-lo], c.bias[lo:], c.rows[lo:], w.hits[:])
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
