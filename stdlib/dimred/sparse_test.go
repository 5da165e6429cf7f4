package dimred_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/sparse"
)

// scatteredRows has a dense first column, at the given offset, and few entries in the others.
func scatteredRows(seed uint64, rows, cols int, offset float64) *mat.Dense {
	random := rand.New(rand.NewPCG(seed, 0))
	return generate(rows, cols, func(_, j int) float64 {
		if j == 0 {
			return offset + random.NormFloat64()
		}
		if j%50 == 49 || random.IntN(12) > 0 {
			return 0
		}
		return random.ExpFloat64()
	})
}

func TestSparseDecompositionsEqualDenseOnes(t *testing.T) {
	lowRank := generate(150, 260, func(i, j int) float64 { return float64(j%7/5*(1+i%3/2)) * float64(j%(2+i%3)) })
	graded := scatteredRows(5, 130, 100, 0)
	graded.Apply(func(_, j int, v float64) float64 { return v * math.Pow(10, -float64(min(j, 7))) }, graded)
	for name, X := range map[string]*mat.Dense{
		"tall": scatteredRows(1, 400, 150, 0), "wide": scatteredRows(2, 140, 500, 0), "small": scatteredRows(3, 9, 30, 0),
		"far from zero": scatteredRows(4, 140, 200, 1e7), "low rank": lowRank, "graded": graded,
	} {
		S := must(sparse.From(X))
		for k, options := range map[int]*dimred.PCAOptions{6: nil, 2: {Standardize: true}, 0: {Variance: 0.7}} {
			got, want := must(dimred.PCA(S, k, options)), must(dimred.PCA(X, k, options))
			checkClose(t, name+" PCA", got.Embedding, want.Embedding, 1e-7)
			checkClose(t, name+" Transform", must(got.Transform(S)), want.Embedding, 1e-7)
			checkClose(t, name+" shares", asColumn(got.Ratios...), asColumn(want.Ratios...), 1e-9)
		}
		got, want := must(dimred.SVD(S, 7, nil)), must(dimred.SVD(X, 7, nil))
		for j, value := range want.Values {
			if math.Abs(got.Values[j]-value) > 1e-7*value {
				t.Errorf("%s: singular value %d is %v, want %v", name, j, got.Values[j], value)
			}
		}
		if rows, _ := X.Dims(); rows < 140 {
			checkFactors(t, must(dimred.SVD(S, 0, nil)), X)
		}
	}
}

// A dense copy of this matrix would take 8 GB.
func TestSparseRowsStaySparse(t *testing.T) {
	const rows, cols = 2000, 500_000
	group := func(i int) int { return i % 4 }
	S := must(sparse.Build(rows, cols, func(add func(i, j int, v float64)) {
		random := rand.New(rand.NewPCG(1, 1))
		for i := range rows {
			for range 8 {
				add(i, 1000*group(i)+random.IntN(12), 1+0.1*float64(group(i)))
				add(i, random.IntN(cols), 0.5)
			}
		}
	}))
	labels := make([]int, rows)
	for i := range labels {
		labels[i] = group(i)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for name, model := range map[string]dimred.Transformer{
		"SVD": must(dimred.SVD(S, 4, nil)), "PCA": must(dimred.PCA(S, 3, nil)),
		"UMAP":  must(dimred.UMAP(S, 2, &dimred.UMAPOptions{Metric: dimred.Cosine, Epochs: 50})),
		"t-SNE": must(dimred.TSNE(S, 2, &dimred.TSNEOptions{Iterations: 100})),
	} {
		Z := must(model.Transform(S))
		if accuracy := must(dimred.NeighborAccuracy(Z, labels, 5)); accuracy < 0.99 || must(dimred.Trustworthiness(S, Z, 5, dimred.Cosine)) < 0.85 {
			t.Errorf("%s mixes the groups: the accuracy is %v", name, accuracy)
		}
	}
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 1e9 {
		t.Errorf("%d bytes were allocated", bytes)
	}
}

func TestMeasuresTakeAMetric(t *testing.T) {
	X := scatteredRows(6, 150, 150, 0)
	Z := must(dimred.PCA(X, 3, nil)).Embedding
	for _, metric := range []dimred.Metric{dimred.Euclidean, dimred.Cosine, dimred.Manhattan} {
		D := must(dimred.Distances(X, metric))
		for _, rows := range []mat.Matrix{X, must(sparse.From(X))} {
			if !reflect.DeepEqual(must(dimred.Neighbors(rows, 4, metric)).Index, must(dimred.Neighbors(D, 4, dimred.Precomputed)).Index) ||
				!reflect.DeepEqual(must(dimred.NeighborsWithin(rows, 0.9, metric)).Index, must(dimred.NeighborsWithin(D, 0.9, dimred.Precomputed)).Index) ||
				must(dimred.Trustworthiness(rows, Z, 6, metric)) != must(dimred.Trustworthiness(D, Z, 6, dimred.Precomputed)) ||
				must(dimred.Continuity(rows, Z, 6, metric)) != must(dimred.Continuity(D, Z, 6, dimred.Precomputed)) {
				t.Errorf("%v of a %T differs from its table", metric, rows)
			}
		}
	}
	_, err := dimred.Neighbors(X, 3, dimred.Cosine, dimred.Cosine)
	wantError(t, err, "give one")
}

func TestRoundingInATableOfDistances(t *testing.T) {
	clean := must(dimred.Distances(curvedSheet(7, 60, 4), dimred.Euclidean))
	rounded := mat.DenseCopyOf(clean)
	rounded.Apply(func(i, j int, v float64) float64 {
		if i < j {
			return float64(float32(v)) * (1 + 4e-8)
		}
		return v - 2e-16
	}, rounded)
	for name, fit := range map[string]func(D mat.Matrix) dimred.Transformer{
		"MDS": func(D mat.Matrix) dimred.Transformer {
			return must(dimred.MDS(D, 2, &dimred.MDSOptions{Metric: dimred.Precomputed}))
		},
		"Isomap": func(D mat.Matrix) dimred.Transformer {
			return must(dimred.Isomap(D, 2, &dimred.IsomapOptions{Metric: dimred.Precomputed}))
		},
	} {
		checkClose(t, name, must(fit(rounded).Transform(rounded)), must(fit(clean).Transform(clean)), 1e-6)
	}
	rounded.Set(3, 4, 1.001*rounded.At(3, 4))
	_, err := dimred.MDS(rounded, 2, &dimred.MDSOptions{Metric: dimred.Precomputed})
	wantError(t, err, "symmetric", "row 3, column 4")
}
