//go:build amd64 || arm64

package pairwise

import (
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// The assembly is AVX2 or NEON, which every arm64 has.
var hasSIMD = cpu.X86.HasAVX2 && cpu.X86.HasFMA || runtime.GOARCH == "arm64"

// vectorPart is how many of n steps the assembly takes: it goes in fours.
func vectorPart(n int) int {
	if hasSIMD {
		return n &^ 3
	}
	return 0
}

func decay(x []float64, rate float64) {
	n := vectorPart(len(x))
	if n > 0 {
		decaySIMD(x[:n], rate, &decayConstants)
	}
	decayGo(x[n:], rate)
}

func addNorms(row, norms []float64, norm float64) bool {
	n := vectorPart(len(row))
	anyClose := addNormsGo(row[n:], norms[n:], norm)
	return n > 0 && addNormsSIMD(row[:n], norms, norm, closeShare) || anyClose
}

func multiplyTile(a linalg.Dense, xDown, xAcross, down, across []float64) {
	n := vectorPart(a.Rows)
	for i := 0; i < n; i += 4 {
		multiplyRowsSIMD(&a.Data[i*a.Stride], a.Stride, a.Cols, &xDown[i*group], &xAcross[0], &down[i*group], &across[0])
	}
	multiplyTileGo(a.RowRange(n, a.Rows), xDown[n*group:], xAcross, down[n*group:], across)
}

func guttman(targets, at, others []float64, othersStride int, pull, push []float64, pushStride int) (stress float64) {
	n := vectorPart(len(targets))
	if n > 0 {
		stress = guttmanSIMD(targets[:n], at, &others[0], othersStride, &pull[0], &push[0], pushStride, touching)
	}
	return stress + guttmanGo(targets[n:], at, others[n:], othersStride, pull, push[n:], pushStride)
}

// decayConstants are read by decaySIMD, each repeated for a whole register.
var decayConstants = func() (table [17][4]float64) {
	values := []float64{
		-64,                   // exp of anything less is lost beside 1
		1.4426950408889634,    // 1 / ln 2
		0x1.8p52 + 1023,       // adding it leaves a power of two's exponent in the low bits
		0x1.62e42feep-1,       // ln 2: the leading bits
		0x1.a39ef35793c76p-33, // and the rest
	}
	for n, term := 1, 1.0; len(values) < len(table); n++ {
		term /= float64(n)
		values = append(values, term) // 1/n!
	}
	for i, v := range values {
		table[i] = [4]float64{v, v, v, v}
	}
	return table
}()

//go:noescape
func decaySIMD(x []float64, rate float64, constants *[17][4]float64)

//go:noescape
func addNormsSIMD(row, norms []float64, norm, share float64) bool

// multiplyRowsSIMD is multiplyTile for four rows.
//
//go:noescape
func multiplyRowsSIMD(a *float64, stride, cols int, xDown, xAcross, down, across *float64)

//go:noescape
func guttmanSIMD(targets, at []float64, others *float64, othersStride int, pull, push *float64, pushStride int, touching float64) float64
