package datasets

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Matrix is a dense matrix whose rows and columns may have names.
type Matrix = labeled.Matrix

// Named returns a copy of X with a name for each column.
func Named(X mat.Matrix, names ...string) (*Matrix, error) {
	m, err := labeled.Copy(X)
	if err == nil {
		err = m.SetColumnNames(names...)
	}
	if err != nil {
		return nil, fmt.Errorf("datasets: %w", err)
	}
	return m, nil
}
