package neighbors

import "math"

// The portable twins of the assembly kernels.

// lanes is the multiple to which float32 rows are padded with zeros.
const lanes = 8

// squaredGapGo returns Σ(a·scaleA − b·scaleB)².
func squaredGapGo(a, b []float64, scaleA, scaleB float64) (sum float64) {
	for i, v := range a {
		// The conversions forbid a fused multiply-add, which would part equal rows.
		gap := float64(v*scaleA) - float64(b[i]*scaleB)
		sum += gap * gap
	}
	return sum
}

// absoluteGapGo returns Σ|a − b|.
func absoluteGapGo(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += math.Abs(v - b[i])
	}
	return sum
}

// squaredGapsGo sets dst[i] to the squared distance from query to row rows[i]
// of data. Rows are as long as query, a multiple of lanes.
func squaredGapsGo(dst, query, data []float32, rows []int32) {
	for i, r := range rows {
		var sum float32
		for c, v := range data[int(r)*len(query):][:len(query)] {
			sum += (v - query[c]) * (v - query[c])
		}
		dst[i] = sum
	}
}

// absoluteGapsGo is squaredGapsGo for the Manhattan distance.
func absoluteGapsGo(dst, query, data []float32, rows []int32) {
	for i, r := range rows {
		var sum float32
		for c, v := range data[int(r)*len(query):][:len(query)] {
			sum += float32(math.Abs(float64(v - query[c])))
		}
		dst[i] = sum
	}
}

// belowGo writes to dst each i with bias[i] + scores[i] ≤ limit, in order, and
// returns their number. dst must have room for len(scores) + lanes entries.
func belowGo(dst []int32, scores, bias []float32, limit float32) (count int) {
	for i, v := range scores {
		if bias[i]+v <= limit {
			dst[count] = int32(i)
			count++
		}
	}
	return count
}

// gapSizesGo returns Σ(a − b)², and the greatest |a − b|. The rows are padded.
func gapSizesGo(a, b []float32) (squares, largest float32) {
	for c, v := range a {
		gap := v - b[c]
		squares, largest = squares+gap*gap, max(largest, gap, -gap)
	}
	return squares, largest
}

// encodeGo writes each (a − b)·scale, rounded, plus codeZero. The rows are padded.
func encodeGo(dst []uint8, a, b []float32, scale float32) {
	for c, v := range a {
		dst[c] = uint8(math.RoundToEven(float64((v-b[c])*scale)) + codeZero)
	}
}

// byteProductsGo multiplies codeRows encoded queries by the rows of some panels.
// It writes each product times its row's step and its query's factor to dst, whose
// rows are tileCols apart. The sums, less their excess, must fit in 16 bits.
func byteProductsGo(dst []float32, queries []uint8, panels []int8, ends []panelEnd, factors *[codeRows]float32) {
	stride, depth := len(queries)/codeRows, len(panels)/len(ends)/codeCols
	for i, factor := range factors {
		for j := range codeCols * len(ends) {
			panel, end, lane := panels[j/codeCols*codeCols*depth:], &ends[j/codeCols], j%codeCols
			sum := -end.excess[lane]
			for c, q := range queries[i*stride:][:depth] {
				sum += int32(q) * int32(panel[(c/word*codeCols+lane)*word+c%word])
			}
			dst[i*tileCols+j] = float32(sum) * end.step[lane] * factor
		}
	}
}
