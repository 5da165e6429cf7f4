package linalg

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/eigenbook/eigenbook/internal/progress"
)

// LAPACK puts this package's solvers under gonum's decompositions of large
// matrices, once it is passed to lapack64.Use. Like [BLAS], it is for a program
// and never for a library.
//
// EigenSym and SVD ask caller for a context, and report failure if it is
// cancelled. They also do so, at once, for a matrix with NaN or an infinity.
func LAPACK(caller func() context.Context) lapack.Float64 { return fastLAPACK{caller: caller} }

// fastLAPACK leaves to gonum the small matrices, which so keep gonum's signs, the
// queries for workspace, bad arguments, and whatever our solvers give up on.
type fastLAPACK struct {
	gonum.Implementation
	caller func() context.Context
}

// isLarge says whether a decomposition is at least the work of one of 200×200.
func isLarge(m, n int) bool { return float64(m)*float64(n)*float64(min(m, n)) >= 200*200*200 }

// workspace notes whether work is too short, or is only being asked about.
func (args *arguments) workspace(work []float64, length, least int) {
	args.bad = args.bad || length < least || len(work) < length
}

// failed marks the values of a decomposition that has none.
func failed(values []float64) (ok bool) {
	for i := range values {
		values[i] = math.NaN()
	}
	return false
}

func (f fastLAPACK) Dsyev(job lapack.EVJob, ul blas.Uplo, n int, a []float64, lda int, w, work []float64, lwork int) (ok bool) {
	var args arguments
	vectors, upper := is(&args, job, lapack.EVCompute, lapack.EVNone), is(&args, ul, blas.Upper, blas.Lower)
	matrix := args.matrix(n, n, a, lda)
	if args.workspace(work, lwork, 3*n-1); args.bad || len(w) < n || !isLarge(n, n) {
		return f.Implementation.Dsyev(job, ul, n, a, lda, w, work, lwork)
	}
	ctx, symmetric := progress.Silent(f.caller()), matrix
	if !upper {
		symmetric = Clone(matrix.T())
	}
	var all Eigen
	var err error
	if vectors {
		all, err = directEigen(ctx, symmetric, n)
	} else {
		all.Values, err = Eigenvalues(ctx, symmetric)
	}
	if err != nil {
		if ctx.Err() != nil || !(f.Dlansy(lapack.MaxAbs, ul, n, a, lda, nil) <= math.MaxFloat64) {
			return failed(w[:n])
		}
		return f.Implementation.Dsyev(job, ul, n, a, lda, w, work, lwork)
	}
	slices.Reverse(w[:copy(w, all.Values)])
	for i := range all.Vectors.Rows {
		copy(matrix.Row(i), all.Vectors.Row(i))
		slices.Reverse(matrix.Row(i))
	}
	return true
}

// vectorCount is the number of singular vectors of the given length that a job asks for.
func (args *arguments) vectorCount(job lapack.SVDJob, length, values int) int {
	switch {
	case is(args, job, lapack.SVDNone, lapack.SVDStore, lapack.SVDAll):
		return 0
	case job == lapack.SVDStore:
		return values
	}
	return length
}

func (f fastLAPACK) Dgesvd(jobU, jobVT lapack.SVDJob, m, n int, a []float64, lda int, s, u []float64, ldu int, vt []float64, ldvt int, work []float64, lwork int) (ok bool) {
	var args arguments
	k := min(m, n)
	matrix, lefts, rights := args.matrix(m, n, a, lda), args.vectorCount(jobU, m, k), args.vectorCount(jobVT, n, k)
	var uOut, vtOut Dense
	if lefts > 0 {
		uOut = args.matrix(m, lefts, u, ldu)
	}
	if rights > 0 {
		vtOut = args.matrix(rights, n, vt, ldvt)
	}
	if args.workspace(work, lwork, 5*k); args.bad || len(s) < k || min(ldu, ldvt) < 1 || !isLarge(m, n) {
		return f.Implementation.Dgesvd(jobU, jobVT, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork)
	}
	greatest := greatestElement(matrix)
	if !(greatest <= math.MaxFloat64) {
		return failed(s[:k])
	}
	ctx, scale := progress.Silent(f.caller()), UnitScale(greatest)
	scaled := matrix.Standardized(nil, slices.Repeat([]float64{scale}, n))
	var values []float64
	var left, right Dense
	var err error
	if m < n {
		values, left, right, err = wholeSVD(ctx, scaled, lefts, rights)
	} else {
		values, right, left, err = wholeSVD(ctx, scaled.T(), rights, lefts)
	}
	if ctx.Err() != nil {
		return failed(s[:k])
	}
	if err != nil {
		return f.Implementation.Dgesvd(jobU, jobVT, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork)
	}
	floats.ScaleTo(s[:k], 1/scale, values)
	Copy(uOut, left)
	Copy(vtOut, right.T())
	return true
}

// greatestElement returns the greatest magnitude in m, or NaN if it holds one.
func greatestElement(m Dense) float64 {
	var greatest uint64 // without their signs, numbers are in the order of their bits
	for i := range m.Rows {
		for _, v := range m.Row(i) {
			greatest = max(greatest, math.Float64bits(v)&^(1<<63))
		}
	}
	return math.Float64frombits(greatest)
}

func (f fastLAPACK) Dgeqrf(m, n int, a []float64, lda int, tau, work []float64, lwork int) {
	var args arguments
	matrix := args.matrix(m, n, a, lda)
	if args.workspace(work, lwork, n); args.bad || m < n || len(tau) != n || !isLarge(m, n) || !inSafeRange(matrix) {
		f.Implementation.Dgeqrf(m, n, a, lda, tau, work, lwork)
		return
	}
	q, triangle, _ := triangularize(context.Background(), reversed(matrix.T())) // only cancelling can fail
	for i := range n {
		copy(q.vectors.Row(i)[m-n+i:], triangle.Row(i)[i:])
	}
	slices.Reverse(q.vectors.Data)
	Copy(matrix, q.vectors.T())
	slices.Reverse(tau[:copy(tau, q.taus)])
}

// inSafeRange says whether m is finite, and far from overflow and underflow.
func inSafeRange(m Dense) bool {
	greatest := greatestElement(m)
	return 1e-150 < greatest && greatest < 1e150
}
