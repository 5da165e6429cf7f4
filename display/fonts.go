package display

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/eigenbook/eigenbook/display/internal/typeset"
)

// UseFonts makes the gonum plots created from now on draw Chinese, Greek and
// mathematical text with the embedded fonts, as this package's figures always
// do. The kernel calls it at start. It changes gonum's process-wide defaults,
// and loads no font until one is needed.
func UseFonts() {
	plot.DefaultTextHandler = typeset.Handler{}
	plot.DefaultFont = typeset.Sans
	plotter.DefaultFont = typeset.Sans
}
