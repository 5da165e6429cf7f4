package main

import (
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display"
)

// Both sides go from the points to a PNG of 1000 × 800 pixels with axes and a legend.
const matplotlibScatter = `
import io
from matplotlib.figure import Figure
def png(draw):
    figure = Figure(figsize=(5, 4), dpi=200)
    axes = figure.subplots()
    axes.set_aspect("equal", "datalim")
    figure.legend(draw(axes), map(str, range(10)), loc="upper right")
    figure.savefig(io.BytesIO(), format="png")
def by_point(axes):
    return axes.scatter(X[:, 0], X[:, 1], c=y, s=1.5, linewidths=0, cmap="tab10").legend_elements()[0]
def by_class(axes):
    return [axes.plot(X[y == c, 0], X[y == c, 1], "o", markersize=1.2, markeredgewidth=0)[0] for c in range(10)]
`

func init() {
	register(
		scatterRow("scatter", 3, python("matplotlib, coloured by point", matplotlibScatter, "png(by_point)")),
		// This is matplotlib's quickest way, though later classes hide earlier ones.
		scatterRow("scatter-by-class", 0, python("matplotlib, a class at a time", matplotlibScatter, "png(by_class)")),
	)
	registerGrowth("scatter", "Scatter PNG", scatterPNG)
}

func scatterRow(name string, target float64, matplotlib peer) row {
	return row{
		name: name, title: "Scatter PNG, 10 classes", data: fashion50(70000), target: target,
		ours: scatterPNG, cell: code{timed: "display.Render(display.Scatter(X, y).Size(500, 400))"},
		peers: []peer{matplotlib},
	}
}

func scatterPNG(X *mat.Dense, y []int) call {
	return func() (any, error) { return display.Render(display.Scatter(X, y).Size(500, 400)) }
}
