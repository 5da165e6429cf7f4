//go:build !amd64 && !arm64

package layout

func repel(sums, targets *bodyLanes, bodies []body, list []int32, _ int) {
	repelGo(sums, targets, bodies, list)
}

var (
	attract        = attractGo
	weightedSum    = weightedSumGo
	advance        = advanceGo[float32]
	strain         = strainGo
	nudge          = nudgeGo
	addSquaredGaps = addSquaredGapsGo
	studentSquared = studentSquaredGo
	gaussian       = gaussianGo
)
