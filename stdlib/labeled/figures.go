package labeled

import "gonum.org/v1/gonum/mat"

// Spectrum says how much of the data each component explains.
type Spectrum struct {
	// Shares are fractions of the whole, largest first.
	Shares []float64
	// Thresholds, if not nil, are what chance alone would make of the first Values,
	// which are the eigenvalues.
	Values, Thresholds []float64
}

// Axes relates a linear method's components to the data's rows and variables.
type Axes struct {
	Scores     mat.Matrix // rows × components
	Loadings   mat.Matrix // variables × components
	Variables  []string   // may be nil
	Components []string   // such as PC1; may be nil
	Shares     []float64  // the fraction that each component explains; may be nil
}

// Merge joins two clusters of a tree over n rows. A number below n stands for
// that row, and n+m for the cluster that merge m made.
type Merge struct {
	Left, Right int
	Height      float64 // the distance between them
	Size        int     // the rows in both
}

// Tree is a hierarchy of clusters, and a cut through it.
type Tree struct {
	Merges   []Merge  // one fewer than the rows, lowest first
	Clusters []int    // of each row, at the cut; may be nil
	RowNames []string // may be nil
}
