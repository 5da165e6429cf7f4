package cluster_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/stdlib/cluster"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func failure[T any](_ T, err error) error { return err }

func line(places ...float64) *mat.Dense { return mat.NewDense(len(places), 1, places) }

func randomRows(random *rand.Rand, rows, cols int, whole bool) *mat.Dense {
	X := mat.NewDense(rows, cols, nil)
	X.Apply(func(_, _ int, _ float64) float64 {
		if whole {
			return float64(random.IntN(4))
		}
		return random.NormFloat64()
	}, X)
	return X
}

func meanOf(X *mat.Dense, rows []int) []float64 {
	mean := make([]float64, X.RawMatrix().Cols)
	for _, i := range rows {
		floats.AddScaled(mean, 1/float64(len(rows)), X.RawRowView(i))
	}
	return mean
}

// gapByDefinition measures between two clusters from their rows alone.
func gapByDefinition(X *mat.Dense, a, b []int, linkage cluster.Linkage) float64 {
	var distances []float64
	for _, i := range a {
		for _, j := range b {
			distances = append(distances, floats.Distance(X.RawRowView(i), X.RawRowView(j), 2))
		}
	}
	ward := math.Sqrt(2*float64(len(a)*len(b))/float64(len(a)+len(b))) * floats.Distance(meanOf(X, a), meanOf(X, b), 2)
	return [...]float64{cluster.Ward: ward, cluster.Average: stat.Mean(distances, nil), cluster.Complete: slices.Max(distances), cluster.Single: slices.Min(distances)}[linkage]
}

func TestEachMergeJoinsTheNearestClusters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 96 {
		n, o := 2+random.IntN(30), cluster.HierarchicalOptions{Linkage: cluster.Linkage(trial % 4)}
		X := randomRows(random, n, 1+random.IntN(32), trial%3 == 0)
		input := X
		if trial%5 == 0 {
			input, o.Metric = must(dimred.Distances(X, dimred.Euclidean)), cluster.Precomputed
		}
		members := map[int][]int{}
		for i := range n {
			members[i] = []int{i}
		}
		for m, merge := range must(cluster.Hierarchical(input, 1, &o)).Merges {
			least := math.Inf(1)
			for a := range members {
				for b := range members {
					if a < b {
						least = min(least, gapByDefinition(X, members[a], members[b], o.Linkage))
					}
				}
			}
			left, right := members[merge.Left], members[merge.Right]
			if own := gapByDefinition(X, left, right, o.Linkage); math.Abs(own-merge.Height) > 1e-7 || own > least+1e-7 || merge.Size != len(left)+len(right) {
				t.Fatalf("trial %d, %+v: merge %d is %+v, at a true gap of %v; the least is %v", trial, o, m, merge, own, least)
			}
			members[n+m] = slices.Concat(left, right)
			delete(members, merge.Left)
			delete(members, merge.Right)
		}
	}
}

func TestCuts(t *testing.T) {
	tree := must(cluster.Hierarchical(line(20, 0, 1, 3, 22), 1, &cluster.HierarchicalOptions{Linkage: cluster.Single}))
	for want, got := range map[string]*cluster.HierarchicalResult{
		"[0 0 0 0 0]": tree, "[1 0 0 0 1]": must(tree.CutAt(2)), "[1 0 0 2 3]": must(tree.CutAt(1.5)), "[0 1 2 3 4]": must(tree.Cut(5)),
	} {
		if fmt.Sprint(got.Labels) != want {
			t.Errorf("got %v, want %s", got.Labels, want)
		}
	}
}

func TestKMeansEndsAtAFixedPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range 60 {
		n, k := 8+random.IntN(300), 1+random.IntN(8)
		X := randomRows(random, n, 1+random.IntN(12), false)
		for i := 0; trial%3 == 0 && i < n/2; i++ {
			X.RawRowView(i)[0] += 1e9 // too far for float32 to tell these rows apart
		}
		r := must(cluster.KMeans(X, k, &cluster.KMeansOptions{Seed: uint64(trial)}))
		members, inertia := make([][]int, k), 0.0
		for i, c := range r.Labels {
			members[c] = append(members[c], i)
			inertia += math.Pow(floats.Distance(X.RawRowView(i), r.Centers.RawRowView(c), 2), 2)
		}
		for c, rows := range members {
			if len(rows) != r.Sizes[c] || !floats.EqualApprox(meanOf(X, rows), r.Centers.RawRowView(c), 1e-12) {
				t.Fatalf("trial %d: centre %d is not the mean of its rows", trial, c)
			}
		}
		if !r.Converged || !slices.Equal(must(r.Predict(X)), r.Labels) || math.Abs(inertia-r.Inertia) > 1e-6*inertia {
			t.Fatalf("trial %d: converged %v, inertia %v for %v", trial, r.Converged, r.Inertia, inertia)
		}
	}
}

// With so many groups, nearly every start gives two of them one centre.
func TestKMeansFindsEveryGroupOfAGrid(t *testing.T) {
	const side, each = 9, 12
	X := randomRows(rand.New(rand.NewPCG(3, 3)), side*side*each, 2, false)
	for i := range side * side * each {
		floats.Add(X.RawRowView(i), []float64{float64(i / each % side * 11), float64(i / each / side * 11)})
	}
	for seed := range uint64(5) {
		if r := must(cluster.KMeans(X, side*side, &cluster.KMeansOptions{Seed: seed})); r.Sizes[0] != each {
			t.Errorf("seed %d: the sizes are %v", seed, r.Sizes)
		}
	}
}

func TestSavedKMeans(t *testing.T) {
	X, path := datasets.Wine().X, filepath.Join(t.TempDir(), "groups.eigen")
	fitted := must(cluster.KMeans(X, 3, nil))
	must(0, fitted.Save(path))
	for _, path := range []string{path, "testdata/kmeans-v1.eigen"} {
		loaded := must(cluster.Load(path))
		if !slices.Equal(must(loaded.Predict(X)), fitted.Labels) || len(loaded.Tables()) != 2 {
			t.Errorf("%s places the rows elsewhere, or shows no tables", path)
		}
	}
}

func TestHDBSCANWithTies(t *testing.T) {
	grid := mat.NewDense(200, 2, nil)
	for i := range 200 {
		grid.SetRow(i, []float64{float64(i%10 + i/100*50), float64(i / 10 % 10)})
	}
	copies := line(slices.Concat(slices.Repeat([]float64{1, 9}, 60), []float64{100})...)
	for want, X := range map[string]*mat.Dense{"[100 100]": grid, "[60 60]": copies, "[]": mat.NewDense(30, 2, nil)} {
		r := must(cluster.HDBSCAN(X, nil))
		if fmt.Sprint(r.Sizes) != want || floats.HasNaN(r.Probabilities) {
			t.Errorf("got the sizes %v, want %s", r.Sizes, want)
		}
	}
}

func TestSilhouettesByHand(t *testing.T) {
	got := must(cluster.Silhouettes(line(0, 10, 2, 30, 14), []string{"a", "b", "a", "c", "b"}))
	if want := []float64{10. / 12, 5. / 9, 8. / 10, 0, 9. / 13}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNames(t *testing.T) {
	X, labels := line(0, 1, 5, 10, 11, 12, 20, 50), []int{0, 0, 0, 1, 1, 1, 2, cluster.Noise}
	got := must(cluster.Names(X, labels, strings.Fields("a b c x y x x z")))
	if want := []string{"b", "b", "b", "x (1)", "x (1)", "x (1)", "x (2)", "noise"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	X := line(1, 1, 2, 2, 3, 3)
	for words, err := range map[string]error{
		"1 to 3 (the number of distinct rows)": failure(cluster.KMeans(X, 5, nil)),
		"negative":                             failure(cluster.KMeans(X, 2, &cluster.KMeansOptions{Starts: -1})),
		"needs Euclidean":                      failure(cluster.Hierarchical(X, 2, &cluster.HierarchicalOptions{Metric: cluster.Cosine})),
		"Linkage(7)":                           failure(cluster.Hierarchical(X, 2, &cluster.HierarchicalOptions{Linkage: 7})),
		"need no table":                        failure(cluster.Hierarchical(mat.NewDense(2e6, 1, nil), 2, &cluster.HierarchicalOptions{Linkage: cluster.Average})),
		"nil":                                  failure((*cluster.HierarchicalResult)(nil).Cut(2)),
		"MinClusterSize is 7":                  failure(cluster.HDBSCAN(X, &cluster.HDBSCANOptions{MinClusterSize: 7})),
		"MinSamples is -1":                     failure(cluster.HDBSCAN(X, &cluster.HDBSCANOptions{MinSamples: -1})),
		"clusters is 1":                        failure(cluster.Silhouette(X, make([]int, 6))),
		"2 labels":                             failure(cluster.Silhouette(X, []int{0, 1})),
		"0 titles":                             failure(cluster.Names(X, make([]int, 6), nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got the error %v, want one that says %q", err, words)
		}
	}
}

// scikit-learn's figures are 78.851 and 0.5528.
func ExampleKMeans() {
	X := datasets.Iris().X
	groups, _ := cluster.KMeans(X, 3, nil)
	score, _ := cluster.Silhouette(X, groups.Labels)
	fmt.Printf("%v %.3f %.4f\n", groups.Sizes, groups.Inertia, score)
	// Output: [62 50 38] 78.851 0.5528
}

func ExampleHierarchical() {
	groups, _ := cluster.Hierarchical(datasets.Iris().X, 3, nil)
	fmt.Println(groups.Sizes)
	// Output: [64 50 36]
}

func ExampleHDBSCAN() {
	moons, _ := datasets.Moons(400, 0.03, 1)
	groups, _ := cluster.HDBSCAN(moons.X, &cluster.HDBSCANOptions{MinClusterSize: 25})
	fmt.Println(groups.Sizes)
	// Output: [200 200]
}
