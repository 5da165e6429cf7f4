package kmeans

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func approach(v *verdict, panel, points []float32) float32 {
	if hasAVX2 {
		return approachAVX2(v, panel, points)
	}
	return approachGo(v, panel, points)
}

// approachAVX2 needs at least one point.
//
//go:noescape
func approachAVX2(v *verdict, panel, points []float32) float32
