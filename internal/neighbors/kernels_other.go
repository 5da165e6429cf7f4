//go:build !amd64 && !arm64

package neighbors

func squaredGap(a, b []float64, scaleA, scaleB float64) float64 {
	return squaredGapGo(a, b, scaleA, scaleB)
}

func absoluteGap(a, b []float64) float64 { return absoluteGapGo(a, b) }

func squaredGaps(dst, query, data []float32, rows []int32) { squaredGapsGo(dst, query, data, rows) }

func absoluteGaps(dst, query, data []float32, rows []int32) { absoluteGapsGo(dst, query, data, rows) }

func below(dst []int32, scores, bias []float32, limit float32) int {
	return belowGo(dst, scores, bias, limit)
}

const hasByteProducts = false

var (
	gapSizes     = gapSizesGo
	encode       = encodeGo
	byteProducts = byteProductsGo
)
