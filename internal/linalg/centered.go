package linalg

import "gonum.org/v1/gonum/floats"

// Centered returns op restricted to the vectors whose entries sum to zero: the
// matrix with the means of its rows and of its columns taken out.
func Centered(op Operator) Operator {
	apply := op.Apply
	op.Apply = func(dst, src Dense) error {
		src = Clone(src)
		CenterRows(src)
		err := apply(dst, src)
		CenterRows(dst)
		return err
	}
	return op
}

// CenterRows subtracts from each row of m its mean.
func CenterRows(m Dense) {
	for i := range m.Rows {
		floats.AddConst(-floats.Sum(m.Row(i))/float64(m.Cols), m.Row(i))
	}
}
