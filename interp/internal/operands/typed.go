package operands

import "gonum.org/v1/gonum/mat"

// typed watches, without the cost of reflection, the kinds of function that loops call. It returns nil for others.
func (f *watched) typed(code any) any {
	type floats = []float64
	switch code := code.(type) {
	case func(floats, floats):
		return watch2(f, code)
	case func(*mat.Dense, mat.Matrix):
		return watch2(f, code)
	case func(floats, floats) float64:
		return watch2Result(f, code)
	case func(floats, floats) floats:
		return watch2Result(f, code)
	case func(mat.Vector, mat.Vector) float64:
		return watch2Result(f, code)
	case func(int, floats) *mat.VecDense:
		return watch2Result(f, code)
	case func(*mat.Dense, mat.Matrix, mat.Matrix):
		return watch3(f, code)
	case func(*mat.Dense, float64, mat.Matrix):
		return watch3(f, code)
	case func(*mat.Dense, int, floats):
		return watch3(f, code)
	case func(*mat.VecDense, mat.Vector, mat.Vector):
		return watch3(f, code)
	case func(*mat.VecDense, mat.Matrix, mat.Vector):
		return watch3(f, code)
	case func(*mat.VecDense, float64, mat.Vector):
		return watch3(f, code)
	case func(floats, float64, floats):
		return watch3(f, code)
	case func(floats, floats, float64) float64:
		return watch3Result(f, code)
	case func(floats, floats, floats) float64:
		return watch3Result(f, code)
	case func(floats, floats, floats) floats:
		return watch3Result(f, code)
	case func(floats, float64, floats) floats:
		return watch3Result(f, code)
	case func(floats, int, mat.Matrix) floats:
		return watch3Result(f, code)
	case func(mat.Vector, mat.Matrix, mat.Vector) float64:
		return watch3Result(f, code)
	case func(int, int, floats) *mat.Dense:
		return watch3Result(f, code)
	case func(*mat.VecDense, mat.Vector, float64, mat.Vector):
		return watch4(f, code)
	case func(*mat.Dense, float64, mat.Vector, mat.Vector):
		return watch4(f, code)
	case func(*mat.SymDense, mat.Symmetric, float64, mat.Vector):
		return watch4(f, code)
	case func(floats, floats, float64, floats) floats:
		return watch4Result(f, code)
	}
	return nil
}

func noteUnless[A, B, C, D any](returned *bool, f *watched, a A, b B, c C, d D) {
	if !*returned {
		f.note(a, b, c, d)
	}
}

type none struct{}

func watch2[A, B any](f *watched, code func(A, B)) func(A, B) {
	return func(a A, b B) {
		returned := false
		defer noteUnless(&returned, f, a, b, none{}, none{})
		code(a, b)
		returned = true
	}
}

func watch3[A, B, C any](f *watched, code func(A, B, C)) func(A, B, C) {
	return func(a A, b B, c C) {
		returned := false
		defer noteUnless(&returned, f, a, b, c, none{})
		code(a, b, c)
		returned = true
	}
}

func watch4[A, B, C, D any](f *watched, code func(A, B, C, D)) func(A, B, C, D) {
	return func(a A, b B, c C, d D) {
		returned := false
		defer noteUnless(&returned, f, a, b, c, d)
		code(a, b, c, d)
		returned = true
	}
}

func watch2Result[A, B, R any](f *watched, code func(A, B) R) func(A, B) R {
	return func(a A, b B) (result R) {
		returned := false
		defer noteUnless(&returned, f, a, b, none{}, none{})
		result, returned = code(a, b), true
		return result
	}
}

func watch3Result[A, B, C, R any](f *watched, code func(A, B, C) R) func(A, B, C) R {
	return func(a A, b B, c C) (result R) {
		returned := false
		defer noteUnless(&returned, f, a, b, c, none{})
		result, returned = code(a, b, c), true
		return result
	}
}

func watch4Result[A, B, C, D, R any](f *watched, code func(A, B, C, D) R) func(A, B, C, D) R {
	return func(a A, b B, c C, d D) (result R) {
		returned := false
		defer noteUnless(&returned, f, a, b, c, d)
		result, returned = code(a, b, c, d), true
		return result
	}
}
