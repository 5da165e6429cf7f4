//go:build amd64 || arm64

package graph

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// The assembly is AVX2 or NEON, which every arm64 has.
var hasSIMD = cpu.X86.HasAVX2 || runtime.GOARCH == "arm64"

func relax(distance, via []float64, length float64) {
	done := 0
	if hasSIMD {
		done = len(distance) &^ 7
		relaxSIMD(distance[:done], via, length)
	}
	relaxGo(distance[done:], via[done:], length)
}

func relaxEdges(distance []float64, v int32, to []int32, length []float64, improved []int32) int {
	if hasSIMD {
		return relaxEdgesSIMD(distance, v, to, length, improved)
	}
	return relaxEdgesGo(distance, v, to, length, improved)
}

// relaxSIMD needs a length that is a multiple of 8.
//
//go:noescape
func relaxSIMD(distance, via []float64, length float64)

//go:noescape
func relaxEdgesSIMD(distance []float64, v int32, to []int32, length []float64, improved []int32) int
