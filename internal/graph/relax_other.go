//go:build !amd64 && !arm64

package graph

func relax(distance, via []float64, length float64) { relaxGo(distance, via, length) }

func relaxEdges(distance []float64, v int32, to []int32, length []float64, improved []int32) int {
	return relaxEdgesGo(distance, v, to, length, improved)
}
