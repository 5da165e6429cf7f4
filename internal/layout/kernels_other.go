//go:build !amd64 && !arm64

package layout

import "github.com/eigenbook/eigenbook/internal/affinity"

func repel(sums, targets *bodyLanes, bodies []body, list []int32, _ int) {
	repelGo(sums, targets, bodies, list)
}

func attract(sums, y []float32, g *affinity.Graph, first, _ int) { attractGo(sums, y, g, first) }

var (
	weightedSum    = weightedSumGo
	advance        = advanceGo[float32]
	strain         = strainGo
	nudge          = nudgeGo
	addSquaredGaps = addSquaredGapsGo
	studentSquared = studentSquaredGo
	gaussian       = gaussianGo
)
