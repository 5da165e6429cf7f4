// Package view holds the plain data through which a result describes itself,
// so that it can be shown without importing any plotting. Package display
// declares one interface for each of these methods:
//
//	Tables() []view.Table     shown when the result ends a cell
//	Spectrum() view.Spectrum  drawn by display.Scree
//	Axes() view.Axes          drawn by display.Biplot and display.Loadings
package view

import "gonum.org/v1/gonum/mat"

// Spectrum says how much of the data each component explains.
type Spectrum struct {
	// Shares are fractions of the whole, largest first.
	Shares []float64
}

// Axes relates a linear method's components to the data's rows and variables.
type Axes struct {
	Scores     mat.Matrix // rows × components
	Loadings   mat.Matrix // variables × components
	Variables  []string   // may be nil
	Components []string   // such as PC1; may be nil
	Shares     []float64  // the fraction that each component explains; may be nil
}
