package neighbors

import "golang.org/x/sys/cpu"

func squaredGap(a, b []float64, scaleA, scaleB float64) float64 {
	n := len(a) &^ 3
	return squaredGapNEON(a[:n], b[:n], scaleA, scaleB) + squaredGapGo(a[n:], b[n:], scaleA, scaleB)
}

func absoluteGap(a, b []float64) float64 {
	n := len(a) &^ 3
	return absoluteGapNEON(a[:n], b[:n]) + absoluteGapGo(a[n:], b[n:])
}

func squaredGaps(dst, query, data []float32, rows []int32) {
	for i, r := range rows {
		dst[i] = squaredGap32NEON(query, data[int(r)*len(query):][:len(query)])
	}
}

func absoluteGaps(dst, query, data []float32, rows []int32) {
	for i, r := range rows {
		dst[i] = absoluteGap32NEON(query, data[int(r)*len(query):][:len(query)])
	}
}

func below(dst []int32, scores, bias []float32, limit float32) int {
	return belowGo(dst, scores, bias, limit)
}

var hasByteProducts = cpu.ARM64.HasASIMDDP

func gapSizes(a, b []float32) (squares, largest float32) { return gapSizesNEON(a, b[:len(a)]) }

func encode(dst []uint8, a, b []float32, scale float32) {
	encodeNEON(dst[:len(a)], a, b[:len(a)], scale)
}

func byteProducts(dst []float32, queries []uint8, panels []int8, ends []panelEnd, factors *[codeRows]float32) {
	if hasByteProducts {
		byteProductsNEON(dst, queries, panels, ends, factors, len(panels)/len(ends)/codeCols)
		return
	}
	byteProductsGo(dst, queries, panels, ends, factors)
}

// These take slices whose size is a multiple of 32 bytes.

//go:noescape
func squaredGapNEON(a, b []float64, scaleA, scaleB float64) float64

//go:noescape
func absoluteGapNEON(a, b []float64) float64

//go:noescape
func squaredGap32NEON(a, b []float32) float32

//go:noescape
func absoluteGap32NEON(a, b []float32) float32

//go:noescape
func gapSizesNEON(a, b []float32) (squares, largest float32)

//go:noescape
func encodeNEON(dst []uint8, a, b []float32, scale float32)

//go:noescape
func byteProductsNEON(dst []float32, queries []uint8, panels []int8, ends []panelEnd, factors *[codeRows]float32, depth int)
