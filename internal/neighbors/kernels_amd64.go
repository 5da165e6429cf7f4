package neighbors

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func squaredGap(a, b []float64, scaleA, scaleB float64) float64 {
	if hasAVX2 {
		return squaredGapAVX2(a, b[:len(a)], scaleA, scaleB)
	}
	return squaredGapGo(a, b, scaleA, scaleB)
}

func absoluteGap(a, b []float64) float64 {
	if hasAVX2 {
		return absoluteGapAVX2(a, b[:len(a)])
	}
	return absoluteGapGo(a, b)
}

func squaredGaps(dst, query, data []float32, rows []int32) {
	if hasAVX2 {
		squaredGapsAVX2(dst[:len(rows)], query, data, rows)
		return
	}
	squaredGapsGo(dst, query, data, rows)
}

func absoluteGaps(dst, query, data []float32, rows []int32) {
	if hasAVX2 {
		absoluteGapsAVX2(dst[:len(rows)], query, data, rows)
		return
	}
	absoluteGapsGo(dst, query, data, rows)
}

func below(dst []int32, scores, bias []float32, limit float32) int {
	if hasAVX2 {
		return belowAVX2(dst[:len(scores)+lanes], scores, bias[:len(scores)], limit)
	}
	return belowGo(dst, scores, bias, limit)
}

var hasByteProducts = hasAVX2

func gapSizes(a, b []float32) (squares, largest float32) {
	if hasAVX2 {
		return gapSizesAVX2(a, b[:len(a)])
	}
	return gapSizesGo(a, b)
}

func encode(dst []uint8, a, b []float32, scale float32) {
	if hasAVX2 {
		encodeAVX2(dst[:len(a)], a, b[:len(a)], scale)
		return
	}
	encodeGo(dst, a, b, scale)
}

func byteProducts(dst []float32, queries []uint8, panels []int8, ends []panelEnd, factors *[codeRows]float32) {
	if hasAVX2 {
		byteProductsAVX2(dst, queries, panels, ends, factors, len(panels)/len(ends)/codeCols)
		return
	}
	byteProductsGo(dst, queries, panels, ends, factors)
}

// setBits lists the positions of each byte's set bits, for belowAVX2.
//
//nolint:unused // the linter does not see assembly
var setBits = func() (table [256][lanes]uint8) {
	for mask := range table {
		count := 0
		for bit := range uint8(lanes) {
			if mask>>bit&1 == 1 {
				table[mask][count] = bit
				count++
			}
		}
	}
	return table
}()

//go:noescape
func squaredGapAVX2(a, b []float64, scaleA, scaleB float64) float64

//go:noescape
func absoluteGapAVX2(a, b []float64) float64

//go:noescape
func squaredGapsAVX2(dst, query, data []float32, rows []int32)

//go:noescape
func absoluteGapsAVX2(dst, query, data []float32, rows []int32)

//go:noescape
func belowAVX2(dst []int32, scores, bias []float32, limit float32) int

//go:noescape
func gapSizesAVX2(a, b []float32) (squares, largest float32)

//go:noescape
func encodeAVX2(dst []uint8, a, b []float32, scale float32)

//go:noescape
func byteProductsAVX2(dst []float32, queries []uint8, panels []int8, ends []panelEnd, factors *[codeRows]float32, depth int)
