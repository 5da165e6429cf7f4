package linalg

// Operand is a factor of a product: a Matrix or a View.
type Operand[T Float] interface{ view() View[T] }

// View is a matrix that is centred, scaled or transposed as it is read, so
// that a product needs no changed copy of it.
type View[T Float] struct {
	stored       Matrix[T]
	shift, scale []T // by column of stored; nil leaves it alone
	transposed   bool
}

func (m Matrix[T]) view() View[T] { return View[T]{stored: m} }
func (v View[T]) view() View[T]   { return v } //nolint:unused // called through Operand, which the linter cannot follow

// T returns the transpose.
func (m Matrix[T]) T() View[T] { return m.view().T() }

// Standardized returns the matrix of (m[i][j] - shift[j]) * scale[j].
// Either slice may be nil.
func (m Matrix[T]) Standardized(shift, scale []T) View[T] {
	if shift != nil && len(shift) != m.Cols || scale != nil && len(scale) != m.Cols {
		panic("linalg: shift or scale does not match the columns")
	}
	return View[T]{stored: m, shift: shift, scale: scale}
}

// T returns the transpose.
func (v View[T]) T() View[T] {
	v.transposed = !v.transposed
	return v
}

// Dims returns the numbers of rows and columns.
func (v View[T]) Dims() (rows, cols int) {
	if v.transposed {
		return v.stored.Cols, v.stored.Rows
	}
	return v.stored.Rows, v.stored.Cols
}

// Slice returns rows [i0, i1) of columns [j0, j1).
func (v View[T]) Slice(i0, i1, j0, j1 int) View[T] {
	if v.transposed {
		i0, i1, j0, j1 = j0, j1, i0, i1
	}
	v.stored = v.stored.Slice(i0, i1, j0, j1)
	if v.shift != nil {
		v.shift = v.shift[j0:j1]
	}
	if v.scale != nil {
		v.scale = v.scale[j0:j1]
	}
	return v
}
