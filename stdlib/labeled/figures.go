package labeled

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
