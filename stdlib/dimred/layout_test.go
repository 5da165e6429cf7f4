package dimred_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	add := func(name string, fit func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error)) {
		addToBattery(battery.Method{Name: name, Fit: fit, Chaotic: true, Scaling: battery.Invariant, InexactTransform: true})
	}
	add("SNE", func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		return embedded(dimred.SNEContext(ctx, X, k, &dimred.SNEOptions{Iterations: 25}))
	})
	add("symmetric SNE", func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		return embedded(dimred.SNEContext(ctx, X, k, &dimred.SNEOptions{Iterations: 25, Symmetric: true}))
	})
	add("TSNE", func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		return embedded(dimred.TSNEContext(ctx, X, k, &dimred.TSNEOptions{Iterations: 150}))
	})
	add("UMAP", func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		return embedded(dimred.UMAPContext(ctx, X, k, &dimred.UMAPOptions{Epochs: 100}))
	})
}

// The values are scikit-learn's and umap-learn's, written by testdata/layout.py.
func TestAffinitiesMatchTheReference(t *testing.T) {
	type affinities struct{ Joint, Conditional, Graph, Supervised, Sigma, Rho []float64 }
	var reference struct {
		X                            []float64
		Labels                       []int
		Euclidean, Cosine, Manhattan affinities
		Curves                       [][4]float64
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/layout.json")), &reference); err != nil {
		t.Fatal(err)
	}
	n := len(reference.Labels)
	X := mat.NewDense(n, 4, reference.X)
	table := generate(n, n, func(i, j int) float64 { return floats.Distance(X.RawRowView(i), X.RawRowView(j), 2) })
	for metric, want := range map[dimred.Metric]affinities{
		dimred.Euclidean: reference.Euclidean, dimred.Precomputed: reference.Euclidean,
		dimred.Cosine: reference.Cosine, dimred.Manhattan: reference.Manhattan,
	} {
		in := X
		if metric == dimred.Precomputed {
			in = table
		}
		check := func(what string, got mat.Matrix, want []float64) {
			checkClose(t, fmt.Sprint(metric, " ", what), got, mat.NewDense(n, len(want)/n, want), 1e-4)
		}
		tsne := must(dimred.TSNE(in, 2, &dimred.TSNEOptions{Perplexity: 5, Metric: metric}))
		check("joint P", tsne.P, want.Joint)
		check("conditional P", must(dimred.SNE(in, 2, &dimred.SNEOptions{Perplexity: 5, Metric: metric})).P, want.Conditional)
		umap := must(dimred.UMAP(in, 2, &dimred.UMAPOptions{Neighbors: 6, Metric: metric}))
		check("graph", umap.Graph, want.Graph)
		check("σ", mat.NewVecDense(n, umap.Sigma), want.Sigma)
		check("ρ", mat.NewVecDense(n, umap.Rho), want.Rho)
		check("supervised graph", must(dimred.UMAP(in, 2, &dimred.UMAPOptions{Neighbors: 6, Metric: metric, Labels: reference.Labels})).Graph, want.Supervised)
		if !mat.Equal(must(tsne.Transform(in)), tsne.Embedding) || !mat.Equal(must(umap.Transform(in)), umap.Embedding) {
			t.Errorf("%v: Transform moves the fitted rows", metric)
		}
	}
	for _, curve := range reference.Curves {
		got := must(dimred.UMAP(X, 2, &dimred.UMAPOptions{MinDist: curve[0], Spread: curve[1], Epochs: 1}))
		if !floats.EqualApprox([]float64{got.A, got.B}, curve[2:], 1e-4) {
			t.Errorf("MinDist and Spread %v give a, b = %v, %v, want %v", curve[:2], got.A, got.B, curve[2:])
		}
	}
}

func TestSigmaGivesThePerplexity(t *testing.T) {
	X := mapped(curvedSheet(4, 50, 5), func(v float64) float64 { return 1000 * v })
	r := must(dimred.TSNE(X, 2, &dimred.TSNEOptions{Perplexity: 7.5, Iterations: 1}))
	for i, sigma := range r.Sigma {
		var total, moment float64
		for j := range r.Sigma {
			if energy := math.Pow(floats.Distance(X.RawRowView(i), X.RawRowView(j), 2)/sigma, 2) / 2; j != i {
				total, moment = total+math.Exp(-energy), moment+energy*math.Exp(-energy)
			}
		}
		if got := total * math.Exp(moment/total); math.Abs(got-7.5) > 1e-5 {
			t.Errorf("row %d has perplexity %v", i, got)
		}
	}
}

// layoutMethods fit with default options.
var layoutMethods = map[string]func(X mat.Matrix, k int) *mat.Dense{
	"SNE":  func(X mat.Matrix, k int) *mat.Dense { return must(dimred.SNE(X, k, nil)).Embedding },
	"TSNE": func(X mat.Matrix, k int) *mat.Dense { return must(dimred.TSNE(X, k, nil)).Embedding },
	"UMAP": func(X mat.Matrix, k int) *mat.Dense { return must(dimred.UMAP(X, k, nil)).Embedding },
}

func TestLayoutDefaultsFitTinyTables(t *testing.T) {
	for name, fit := range layoutMethods {
		for rows := 2; rows <= 9; rows++ {
			for _, X := range []*mat.Dense{curvedSheet(5, rows, 3), mat.NewDense(rows, 1, nil)} {
				if size := mat.Norm(fit(X, 1+rows%4), 2); !(0 < size && size < 1e4) {
					t.Errorf("%s of %d rows has size %v", name, rows, size)
				}
			}
		}
	}
}

func TestLayoutsInOtherDimensions(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	X := curvedSheet(6, 430, 6)
	for _, name := range []string{"TSNE", "UMAP"} {
		for _, k := range []int{3, 5} {
			checkNeighborsKept(t, fmt.Sprint(name, k), X, layoutMethods[name](X, k))
		}
	}
}

// nearestClassShare is the share of the rows of Z whose nearest row of known has
// their class. A row is not its own neighbour.
func nearestClassShare(Z *mat.Dense, classes []int, known *mat.Dense, knownClasses []int) (share float64) {
	distances := make([]float64, len(knownClasses))
	for i, class := range classes {
		for j := range distances {
			distances[j] = floats.Distance(Z.RawRowView(i), known.RawRowView(j), 2)
		}
		if Z == known {
			distances[i] = math.Inf(1)
		}
		if knownClasses[floats.MinIdx(distances)] == class {
			share += 1 / float64(len(classes))
		}
	}
	return share
}

func TestLayoutsKeepBlobsApart(t *testing.T) {
	for _, blobs := range []int{2, 12} {
		classes, noise := make([]int, 20*blobs), curvedSheet(7, 20*blobs, 3)
		X := generate(20*blobs, 3, func(i, j int) float64 {
			classes[i] = i / 20
			return noise.At(i, j) + 1000*float64(classes[i])
		})
		for name, Z := range map[string]*mat.Dense{
			"UMAP":         must(dimred.UMAP(X, 2, &dimred.UMAPOptions{Neighbors: 5})).Embedding,
			"random UMAP":  must(dimred.UMAP(X, 2, &dimred.UMAPOptions{RandomStart: true})).Embedding,
			"TSNE":         must(dimred.TSNE(X, 1, &dimred.TSNEOptions{Perplexity: 5})).Embedding,
			"random TSNE":  must(dimred.TSNE(X, 2, &dimred.TSNEOptions{Perplexity: 10, RandomStart: true})).Embedding,
			"default TSNE": must(dimred.TSNE(X, 2, nil)).Embedding,
		} {
			if share := nearestClassShare(Z, classes, Z, classes); share < 0.999 {
				t.Errorf("%s of %d blobs: only %.3f of the rows are nearest to their own", name, blobs, share)
			}
		}
	}
}

func TestUMAPOfCopiesRepeats(t *testing.T) {
	distinct := curvedSheet(8, 40, 4)
	X := generate(60, 4, func(i, j int) float64 { return distinct.At(min(i, 39), j) })
	fit := func(seed int) *mat.Dense { return must(dimred.UMAP(X, 2, &dimred.UMAPOptions{Seed: seed})).Embedding }
	if first := fit(1); !mat.Equal(first, fit(1)) || mat.Equal(first, fit(2)) || !(mat.Norm(first, 2) < 1e4) {
		t.Error("the layout is not finite, or does not follow the seed")
	}
}

func TestLayoutsPlaceNewDigits(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	train, test, err := datasets.Split(datasets.Digits(), 0.5, 0)
	if err != nil {
		t.Fatal(err)
	}
	const peer = 0.948 // umap-learn's mean share on this split, over seeds 0 to 2
	X := mat.DenseCopyOf(train.X)
	tsne, umap := must(dimred.TSNE(X, 2, nil)), must(dimred.UMAP(X, 2, nil))
	wide := must(dimred.TSNE(X, 4, &dimred.TSNEOptions{Iterations: 100}))
	X.Zero() // the results must not depend on the caller's matrix any more
	for name, r := range map[string]struct {
		known     *mat.Dense
		transform func(mat.Matrix) (*mat.Dense, error)
	}{"TSNE": {tsne.Embedding, tsne.Transform}, "TSNE on 4 axes": {wide.Embedding, wide.Transform}, "UMAP": {umap.Embedding, umap.Transform}} {
		Z := must(r.transform(test.X))
		if share := nearestClassShare(Z, test.Y, r.known, train.Y); share < peer-0.01 {
			t.Errorf("%s: %.3f of new rows land by their class", name, share)
		}
		if alone := must(r.transform(test.X.Slice(700, 701, 0, 64))); !slices.Equal(alone.RawRowView(0), Z.RawRowView(700)) {
			t.Errorf("%s: a row lands at %v alone, but at %v among others", name, alone.RawRowView(0), Z.RawRowView(700))
		}
	}
}

// The battery's tables are too small to be renumbered or to fill several blocks.
func TestLargeLayoutsIgnoreThreads(t *testing.T) {
	X := curvedSheet(9, 4500, 4)
	fit := func() (both mat.Dense) {
		both.Augment(
			must(dimred.TSNE(X, 2, &dimred.TSNEOptions{Perplexity: 5, Iterations: 60})).Embedding,
			must(dimred.UMAP(X, 2, &dimred.UMAPOptions{Epochs: 10})).Embedding)
		return both
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := fit()
	runtime.GOMAXPROCS(5)
	if many := fit(); !mat.Equal(&one, &many) {
		t.Error("1 and 5 threads give different bits")
	}
}

func TestLayoutCallbacks(t *testing.T) {
	X, start := curvedSheet(10, 30, 3), generate(30, 2, func(i, j int) float64 { return float64(i*(j+2)%7) / 4 })
	var steps []int
	var frames []*mat.Dense
	watch := func(step int, Z *mat.Dense) { steps, frames = append(steps, step), append(frames, Z) }
	check := func(name string, final *mat.Dense) {
		if !slices.Equal(steps, []int{0, 20, 40, 45}) || !mat.Equal(frames[0], start) || !mat.Equal(frames[3], final) {
			t.Errorf("%s: the frames at steps %v do not run from Start to Embedding", name, steps)
		}
		steps, frames = nil, nil
	}
	check("SNE", must(dimred.SNE(X, 2, &dimred.SNEOptions{Iterations: 45, Start: start, Callback: watch, CallbackEvery: 20})).Embedding)
	check("TSNE", must(dimred.TSNE(X, 2, &dimred.TSNEOptions{Iterations: 45, Start: start, Callback: watch, CallbackEvery: 20})).Embedding)
	check("UMAP", must(dimred.UMAP(X, 2, &dimred.UMAPOptions{Epochs: 45, Start: start, Callback: watch, CallbackEvery: 20})).Embedding)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := dimred.TSNEContext(ctx, X, 2, &dimred.TSNEOptions{Callback: func(step int, _ *mat.Dense) {
		if steps = append(steps, step); step == 10 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || len(steps) != 2 {
		t.Errorf("cancelled at step 10, it saw steps %v and returned %v", steps, err)
	}
}

func TestLayoutOptionsAreChecked(t *testing.T) {
	X := curvedSheet(11, 8, 3)
	for words, o := range map[string]dimred.TSNEOptions{
		"with 8 rows, Perplexity is 30, but must be from 1 to 7": {Perplexity: 30},
		"Perplexity is NaN": {Perplexity: math.NaN()},
		"Iterations is -1":  {Iterations: -1},
		"from 1 to 50":      {Iterations: 50, EarlyIterations: 60},
		"Exaggeration":      {Exaggeration: math.Inf(1)},
		"LearningRate":      {LearningRate: -1},
		"CallbackEvery":     {CallbackEvery: -1},
		"metric":            {Metric: 9},
		"must be 8×2":       {Start: X},
		"in Start":          {Start: (*mat.Dense)(nil)},
		"Start are equal":   {Start: mat.NewDense(8, 2, nil)},
		"scale it down":     {Start: generate(8, 2, func(i, _ int) float64 { return 1e30 * float64(i) })},
		"choose one":        {Start: X, RandomStart: true},
	} {
		_, err := dimred.TSNE(X, 2, &o)
		wantError(t, err, words)
	}
	for words, o := range map[string]dimred.UMAPOptions{
		"from 2 to 8":         {Neighbors: 9},
		"at most Spread":      {MinDist: 2},
		"ZeroMinDist":         {MinDist: -1},
		"Spread is -1":        {Spread: -1},
		"Epochs":              {Epochs: -5},
		"Negatives":           {Negatives: -1},
		"3 labels for 8 rows": {Labels: []int{1, 2, 3}},
	} {
		_, err := dimred.UMAP(X, 2, &o)
		wantError(t, err, words)
	}
	_, err := dimred.TSNE(mat.NewDense(1_000_000, 1, nil), 2, &dimred.TSNEOptions{Exact: true})
	wantError(t, err, "memory")
}

func TestExtremeLayoutOptionsStayFinite(t *testing.T) {
	X := curvedSheet(12, 60, 3)
	for i, Z := range []*mat.Dense{
		must(dimred.TSNE(X, 2, &dimred.TSNEOptions{Perplexity: 1, LearningRate: 1e9, Exaggeration: 1000})).Embedding,
		must(dimred.TSNE(X, 2, &dimred.TSNEOptions{Perplexity: 59})).Embedding,
		must(dimred.SNE(X, 2, &dimred.SNEOptions{Perplexity: 1, Symmetric: true, Start: mapped(X.Slice(0, 60, 0, 2), func(v float64) float64 { return 1000 * v })})).Embedding,
		must(dimred.UMAP(X, 2, &dimred.UMAPOptions{Neighbors: 2, Spread: 0.01, LearningRate: 100})).Embedding,
		must(dimred.UMAP(X, 2, &dimred.UMAPOptions{Neighbors: 60, Spread: 100, MinDist: 100})).Embedding,
	} {
		if size := mat.Norm(Z, 2); !(0 < size && size < 1e8) {
			t.Errorf("case %d has size %v", i, size)
		}
	}
}
