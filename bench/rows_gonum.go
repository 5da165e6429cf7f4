package main

import (
	"context"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	square, larger, tall := factors(1300, 1300), factors(1500, 1500), factors(50000, 100)
	register(
		gonumRow("mat-eigensym", "mat.EigenSym", square, "np.linalg.eigh(S)[1]", "new(mat.EigenSym).Factorize(S, true)",
			func(_ *mat.Dense, S *mat.SymDense) { new(mat.EigenSym).Factorize(S, true) }),
		gonumRow("mat-eigenvalues", "mat.EigenSym, no vectors", square, "np.linalg.eigvalsh(S)", "new(mat.EigenSym).Factorize(S, false)",
			func(_ *mat.Dense, S *mat.SymDense) { new(mat.EigenSym).Factorize(S, false) }),
		gonumRow("mat-svd", "mat.SVD", square, "np.linalg.svd(X)[0]", "new(mat.SVD).Factorize(X, mat.SVDThin)",
			func(X *mat.Dense, _ *mat.SymDense) { new(mat.SVD).Factorize(X, mat.SVDThin) }),
		gonumRow("mat-svd-tall", "mat.SVD", tall, "np.linalg.svd(X, full_matrices=False)[0]", "new(mat.SVD).Factorize(X, mat.SVDThin)",
			func(X *mat.Dense, _ *mat.SymDense) { new(mat.SVD).Factorize(X, mat.SVDThin) }),
		gonumRow("mat-qr", "mat.QR", square, "np.linalg.qr(X, 'r')", "new(mat.QR).Factorize(X)",
			func(X *mat.Dense, _ *mat.SymDense) { new(mat.QR).Factorize(X) }),
		gonumRow("mat-lu", "mat.LU", square, "lu_factor(X)[0]", "new(mat.LU).Factorize(X)",
			func(X *mat.Dense, _ *mat.SymDense) { new(mat.LU).Factorize(X) }),
		gonumRow("mat-cholesky", "mat.Cholesky", square, "np.linalg.cholesky(S)", "new(mat.Cholesky).Factorize(S)",
			func(_ *mat.Dense, S *mat.SymDense) { new(mat.Cholesky).Factorize(S) }),
		gonumRow("mat-inverse", "Inverse", square, "np.linalg.inv(X)", "new(mat.Dense).Inverse(X)",
			func(X *mat.Dense, _ *mat.SymDense) { _ = new(mat.Dense).Inverse(X) }),
		gonumRow("mat-solve", "Solve", square, "np.linalg.solve(X, S)", "new(mat.Dense).Solve(X, mat.NewDense(1300, 1300, S.RawSymmetric().Data))",
			func(X *mat.Dense, S *mat.SymDense) {
				_ = new(mat.Dense).Solve(X, mat.NewDense(1300, 1300, S.RawSymmetric().Data))
			}),
		gonumRow("mat-mul", "Mul", larger, "X @ X", "new(mat.Dense).Mul(X, X)",
			func(X *mat.Dense, _ *mat.SymDense) { new(mat.Dense).Mul(X, X) }),
		gonumRow("mat-eigen", "mat.Eigen", factors(400, 400), "np.linalg.eig(X)[1].real", "new(mat.Eigen).Factorize(X, mat.EigenRight)",
			func(X *mat.Dense, _ *mat.SymDense) { new(mat.Eigen).Factorize(X, mat.EigenRight) }),
		gonumRow("eigen-all", "Eigen, all pairs", larger, "np.linalg.eigh(S)[1]", "dimred.Eigen(S, 0)",
			func(_ *mat.Dense, S *mat.SymDense) { _, _ = dimred.Eigen(S, 0) }),
	)
}

// gonumRow times a call on X or on S = Xᵀ·X, with gonum set up as in a cell.
func gonumRow(name, title string, data dataset, numpy, cell string, run func(X *mat.Dense, S *mat.SymDense)) row {
	return row{
		name: name, title: title, data: data,
		ours: func(X *mat.Dense, _ []int) call {
			blas64.Use(linalg.BLAS)
			lapack64.Use(linalg.LAPACK(context.Background))
			S := new(mat.SymDense)
			S.SymOuterK(1, X.T())
			return func() (any, error) { run(X, S); return nil, nil }
		},
		cell:  code{"S := new(mat.SymDense)\nS.SymOuterK(1, X.T())", cell},
		peers: []peer{python("NumPy", "from scipy.linalg import lu_factor\nS = X.T @ X", numpy)},
	}
}
