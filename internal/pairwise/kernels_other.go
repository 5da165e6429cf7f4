//go:build !amd64 && !arm64

package pairwise

import "github.com/eigenbook/eigenbook/internal/linalg"

func decay(x []float64, rate float64) { decayGo(x, rate) }

func addNorms(row, norms []float64, norm float64) bool { return addNormsGo(row, norms, norm) }

func multiplyTile(a linalg.Dense, xDown, xAcross, down, across []float64) {
	multiplyTileGo(a, xDown, xAcross, down, across)
}

func guttman(targets, at, others []float64, othersStride int, pull, push []float64, pushStride int) float64 {
	return guttmanGo(targets, at, others, othersStride, pull, push, pushStride)
}
