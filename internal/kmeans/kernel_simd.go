//go:build amd64 || arm64

package kmeans

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// The assembly is AVX2 or NEON, which every arm64 has.
var hasSIMD = cpu.X86.HasAVX2 && cpu.X86.HasFMA || runtime.GOARCH == "arm64"

func approach(v *verdict, panel, points []float32) float32 {
	if hasSIMD {
		return approachSIMD(v, panel, points)
	}
	return approachGo(v, panel, points)
}

// approachSIMD needs at least one point.
//
//go:noescape
func approachSIMD(v *verdict, panel, points []float32) float32
