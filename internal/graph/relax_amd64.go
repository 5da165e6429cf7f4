package graph

import "golang.org/x/sys/cpu"

func relax(distance, via []float64, length float64) {
	done := 0
	if cpu.X86.HasAVX2 {
		done = len(distance) &^ 7
		relaxAVX2(distance[:done], via, length)
	}
	relaxGo(distance[done:], via[done:], length)
}

func relaxEdges(distance []float64, v int32, to []int32, length []float64, improved []int32) int {
	if cpu.X86.HasAVX2 {
		return relaxEdgesAVX2(distance, v, to, length, improved)
	}
	return relaxEdgesGo(distance, v, to, length, improved)
}

// relaxAVX2 needs a length that is a multiple of 8.
//
//go:noescape
func relaxAVX2(distance, via []float64, length float64)

//go:noescape
func relaxEdgesAVX2(distance []float64, v int32, to []int32, length []float64, improved []int32) int
