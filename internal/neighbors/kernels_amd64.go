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
