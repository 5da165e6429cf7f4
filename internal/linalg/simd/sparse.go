package simd

// SparseGram multiplies four vectors by the Gram matrix of some compressed rows.
// Both x and y hold four numbers for each column. For each row r it finds
// t = r·x - u[r]·shift, and adds rᵀ·t to y. It returns the sum of u[r]·t.
//
// The caller vouches that every index is a column of x and y.
func SparseGram(start []int, index []int32, value, u []float64, shift [4]float64, x, y []float64) (back [4]float64) {
	sparseGram(start[:len(u)+1], index[:start[len(u)]], value[:start[len(u)]], u, &shift, x, y[:len(x)], &back)
	return back
}

func sparseGramGo(start []int, index []int32, value, u []float64, shift *[4]float64, x, y []float64, back *[4]float64) {
	for r, weight := range u {
		index := index[start[r]:start[r+1]]
		value := value[start[r]:][:len(index)]
		t0, t1, t2, t3 := -weight*shift[0], -weight*shift[1], -weight*shift[2], -weight*shift[3]
		for e, j := range index {
			v, x := value[e], (*[4]float64)(x[4*int(j):])
			t0, t1, t2, t3 = t0+v*x[0], t1+v*x[1], t2+v*x[2], t3+v*x[3]
		}
		for e, j := range index {
			v, y := value[e], (*[4]float64)(y[4*int(j):])
			y[0], y[1], y[2], y[3] = y[0]+v*t0, y[1]+v*t1, y[2]+v*t2, y[3]+v*t3
		}
		back[0], back[1], back[2], back[3] = back[0]+weight*t0, back[1]+weight*t1, back[2]+weight*t2, back[3]+weight*t3
	}
}
