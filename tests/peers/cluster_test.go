package peers

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/cluster"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func TestKMeansIsAsGoodAsTenStarts(t *testing.T) {
	for _, c := range []struct {
		X mat.Matrix
		k int
	}{
		{datasets.Digits().X, 10}, {datasets.Iris().X, 8}, {correlated(1, 3000, 20), 6},
		{must(datasets.Blobs(4000, 2, 40, 0.4, 3)).X, 40}, {must(datasets.Blobs(900, 300, 15, 9, 4)).X, 15},
	} {
		got := must(cluster.KMeans(c.X, c.k, nil))
		want := python(t, arrays{"X": mat.DenseCopyOf(c.X), "centers": got.Centers}, `
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits
with threadpool_limits(1):
    rest = KMeans(len(centers), init=centers, n_init=1).fit(X)
    out.update(best=KMeans(len(centers), n_init=10, random_state=0).fit(X).inertia_,
               centers=rest.cluster_centers_, labels=rest.labels_, inertia=rest.inertia_, distances=rest.transform(X))`)
		if best := want["best"].At(0, 0); got.Inertia > 1.001*best {
			t.Errorf("k = %d: the inertia is %v, and scikit-learn's %v", c.k, got.Inertia, best)
		}
		// Started from our centres, scikit-learn has nowhere to go.
		agree(t, "centres", got.Centers, want["centers"], 1e-6)
		agree(t, "labels", column(got.Labels), want["labels"], 0)
		agree(t, "inertia", column([]float64{got.Inertia}), want["inertia"], 1e-9)
		agree(t, "distances", must(got.Transform(c.X)), want["distances"], 1e-6)
	}
}

func TestHierarchicalTrees(t *testing.T) {
	answers := correlated(3, 200, 9)
	answers.Apply(func(_, _ int, v float64) float64 { return math.Round(v) }, answers) // full of ties
	for name, X := range map[string]*mat.Dense{"narrow": correlated(1, 700, 3), "wide": correlated(2, 500, 40), "whole": answers} {
		for _, o := range []cluster.HierarchicalOptions{
			{}, {Linkage: cluster.Average}, {Linkage: cluster.Complete}, {Linkage: cluster.Single},
			{Linkage: cluster.Average, Metric: cluster.Cosine}, {Linkage: cluster.Complete, Metric: cluster.Manhattan},
		} {
			if name == "whole" && o.Linkage == cluster.Ward {
				continue // SciPy's square roots break its ties by rounding
			}
			metric := map[cluster.Metric]string{cluster.Euclidean: "euclidean", cluster.Cosine: "cosine", cluster.Manhattan: "cityblock"}[o.Metric]
			want := python(t, arrays{"X": X}, fmt.Sprintf(`
from scipy.cluster.hierarchy import linkage
out.update(tree=linkage(X, %q, %q))`, strings.ToLower(o.Linkage.String()), metric))["tree"]
			merges := must(cluster.Hierarchical(X, 4, &o)).Merges
			got := mat.NewDense(len(merges), 4, nil)
			for m, merge := range merges {
				got.SetRow(m, []float64{float64(merge.Left), float64(merge.Right), merge.Height, float64(merge.Size)})
			}
			if what := fmt.Sprint(name, o); name == "whole" { // equal heights may come in another order
				agree(t, what, got.ColView(2), want.ColView(2), 1e-9)
			} else {
				agree(t, what, got, want, 1e-9)
			}
		}
	}
}

func TestHDBSCANLabels(t *testing.T) {
	for name, X := range map[string]mat.Matrix{
		"moons": must(datasets.Moons(1500, 0.08, 1)).X, "map": must(datasets.Blobs(3000, 2, 15, 0.6, 2)).X, "wide": must(datasets.Blobs(1200, 20, 8, 4, 3)).X,
	} {
		for _, o := range []cluster.HDBSCANOptions{
			{MinClusterSize: 25}, {MinClusterSize: 15, MinSamples: 1}, {MinClusterSize: 20, MinSamples: 1, Leaves: true, Metric: cluster.Manhattan},
		} {
			got := must(cluster.HDBSCAN(X, &o))
			want := python(t, arrays{"X": mat.DenseCopyOf(X), "y": column(got.Labels)}, fmt.Sprintf(`
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
fit = HDBSCAN(%d, min_samples=%d or None, metric=%q, cluster_selection_method=%q, copy=True).fit(X)
out.update(index=adjusted_rand_score(y, fit.labels_), probabilities=fit.probabilities_)`, o.MinClusterSize, o.MinSamples,
				map[cluster.Metric]string{cluster.Euclidean: "euclidean", cluster.Manhattan: "manhattan"}[o.Metric], map[bool]string{false: "eom", true: "leaf"}[o.Leaves]))
			// Core distances tie, and scikit-learn then follows the order of the rows.
			least := 0.99
			if o.MinSamples == 1 {
				least = 1
				agree(t, fmt.Sprint(name, o), column(got.Probabilities), want["probabilities"], 1e-9)
			}
			if index := want["index"].At(0, 0); index < least {
				t.Errorf("%s, %+v: the adjusted Rand index is %v", name, o, index)
			}
		}
	}
}

func TestSilhouettes(t *testing.T) {
	tight := must(datasets.Blobs(700, 300, 3, 0.01, 1))
	for _, X := range []*mat.Dense{correlated(4, 700, 200), tight.X.Dense} {
		want := python(t, arrays{"X": X, "y": column(tight.Y)}, `
from sklearn.metrics import silhouette_samples
out.update({metric: silhouette_samples(X, y, metric=metric) for metric in ["euclidean", "cosine"]})`)
		agree(t, "wide", column(must(cluster.Silhouettes(X, tight.Y))), want["euclidean"], 1e-6)
		agree(t, "wide, cosine", column(must(cluster.Silhouettes(X, tight.Y, cluster.Cosine))), want["cosine"], 1e-6)
	}

	X, labels := correlated(4, 1100, 12), make([]int, 1100)
	for i := range labels {
		labels[i] = i*i%401/(1+i%40) - 1 // large clusters, and rows alone
	}
	want := python(t, arrays{"X": X, "y": column(labels)}, `
from sklearn.metrics import silhouette_samples
out.update({metric: silhouette_samples(X, y, metric=metric) for metric in ["euclidean", "cosine", "manhattan"]})`)
	for name, metric := range map[string]cluster.Metric{"euclidean": cluster.Euclidean, "cosine": cluster.Cosine, "manhattan": cluster.Manhattan} {
		agree(t, name, column(must(cluster.Silhouettes(X, labels, metric))), want[name], 1e-7)
	}
	table := must(dimred.Distances(X, dimred.Euclidean))
	agree(t, "from a table", column(must(cluster.Silhouettes(table, labels, cluster.Precomputed))), want["euclidean"], 1e-7)
}
