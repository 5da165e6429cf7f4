package pairwise

import (
	"golang.org/x/sys/cpu"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// vectorPart is how many of n steps the assembly takes: it goes in fours.
func vectorPart(n int) int {
	if hasAVX2 {
		return n &^ 3
	}
	return 0
}

func decay(x []float64, rate float64) {
	n := vectorPart(len(x))
	if n > 0 {
		decayAVX2(x[:n], rate, &decayConstants)
	}
	decayGo(x[n:], rate)
}

func addNorms(row, norms []float64, norm float64) bool {
	n := vectorPart(len(row))
	anyClose := addNormsGo(row[n:], norms[n:], norm)
	return n > 0 && addNormsAVX2(row[:n], norms, norm, closeShare) || anyClose
}

func multiplyTile(a linalg.Dense, xDown, xAcross, down, across []float64) {
	n := vectorPart(a.Rows)
	for i := 0; i < n; i += 4 {
		multiplyRowsAVX2(&a.Data[i*a.Stride], a.Stride, a.Cols, &xDown[i*group], &xAcross[0], &down[i*group], &across[0])
	}
	multiplyTileGo(a.RowRange(n, a.Rows), xDown[n*group:], xAcross, down[n*group:], across)
}

func guttman(targets, at, others []float64, othersStride int, pull, push []float64, pushStride int) (stress float64) {
	n := vectorPart(len(targets))
	if n > 0 {
		stress = guttmanAVX2(targets[:n], at, &others[0], othersStride, &pull[0], &push[0], pushStride, touching)
	}
	return stress + guttmanGo(targets[n:], at, others[n:], othersStride, pull, push[n:], pushStride)
}

// decayConstants are read by decayAVX2, each repeated for a whole register.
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
func decayAVX2(x []float64, rate float64, constants *[17][4]float64)

//go:noescape
func addNormsAVX2(row, norms []float64, norm, share float64) bool

// multiplyRowsAVX2 is multiplyTile for four rows.
//
//go:noescape
func multiplyRowsAVX2(a *float64, stride, cols int, xDown, xAcross, down, across *float64)

//go:noescape
func guttmanAVX2(targets, at []float64, others *float64, othersStride int, pull, push *float64, pushStride int, touching float64) float64
