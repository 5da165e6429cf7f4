// Package labeled holds the data types that the other packages share: matrices
// whose rows and columns have names, the classes of rows, and the tables through
// which a result describes itself.
//
// Results hand out plain *mat.Dense and []int values, which is what gonum and
// most functions want. Those still carry names, which this package keeps beside
// them: see [Attach] and [Classes.Numbers]. A copy has none.
//
// A type of your own is shown like a result if it has any of these methods:
//
//	Tables() []labeled.Table     shown when the value ends a cell
//	Spectrum() labeled.Spectrum  drawn by display.Scree
//	Axes() labeled.Axes          drawn by display.Biplot and display.Loadings
package labeled
