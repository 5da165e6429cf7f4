package peers

import (
	"fmt"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/classify"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/frame"
)

func TestFactorAnalysis(t *testing.T) {
	// The shapes take the direct eigensolver, the iterative one, and the path for wide data.
	for _, shape := range [][2]int{{1200, 30}, {1000, 220}, {60, 300}} {
		rows, cols := shape[0], shape[1]
		all := correlated(4, rows+50, cols)
		X, fresh := all.Slice(0, rows, 0, cols).(*mat.Dense), all.Slice(rows, rows+50, 0, cols).(*mat.Dense)
		want := python(t, arrays{"X": X, "fresh": fresh}, `
from sklearn.decomposition import FactorAnalysis
from threadpoolctl import threadpool_limits
with threadpool_limits(1):  # on matrices this small, its threads only wait for each other
    fa = FactorAnalysis(3, svd_method="lapack", tol=1e-9, max_iter=500, noise_variance_init=X.var(0) / 4).fit(X)
out.update(scores=fa.transform(X), fresh=fa.transform(fresh), loadings=(fa.components_ / X.std(0)).T, unique=fa.noise_variance_ / X.var(0))`)
		got := must(dimred.FactorAnalysis(X, 3, &dimred.FactorOptions{Extraction: dimred.MaximumLikelihood}))
		agreeUpToSign(t, fmt.Sprint(shape, " scores"), got.Embedding, want["scores"], 1e-4)
		agreeUpToSign(t, fmt.Sprint(shape, " new rows"), must(got.Transform(fresh)), want["fresh"], 1e-4)
		agreeUpToSign(t, fmt.Sprint(shape, " loadings"), got.Loadings, want["loadings"], 1e-4)
		agree(t, fmt.Sprint(shape, " uniquenesses"), column(got.Uniquenesses), want["unique"], 1e-4)
	}
}

func TestUnnormalizedRotation(t *testing.T) {
	X := correlated(5, 1000, 24)
	loadings := must(dimred.FactorAnalysis(X, 4, nil)).Loadings
	for name, rotation := range map[string]dimred.Rotation{"varimax": dimred.Varimax, "quartimax": dimred.Quartimax} {
		want := python(t, arrays{"L": loadings}, fmt.Sprintf(`
from sklearn.decomposition._factor_analysis import _ortho_rotation
L = _ortho_rotation(L, %q, tol=-1, max_iter=2000).T
out.update(loadings=L[:, np.argsort(-(L * L).sum(0))])`, name))
		got := must(dimred.FactorAnalysis(X, 4, &dimred.FactorOptions{Rotation: rotation, Unnormalized: true}))
		agreeUpToSign(t, name, got.Loadings, want["loadings"], 1e-6)
	}
}

func TestClassifiersOnASplit(t *testing.T) {
	train, test, err := datasets.Split(must(datasets.Blobs(2003, 9, 7, 8, 11)), 0.35, 987654321)
	if err != nil {
		t.Fatal(err)
	}
	want := python(t, nil, `
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
X, y = make_blobs(2003, 9, centers=7, cluster_std=8, random_state=11)
X, test, y, _ = train_test_split(X, y, test_size=0.35, stratify=y, random_state=987654321)
out.update(test=test, knn=KNeighborsClassifier().fit(X, y).predict(test),
           logistic=LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y).predict_proba(test))`)
	agree(t, "test rows", test.X, want["test"], 1e-12)
	agree(t, "neighbours", column(must(must(classify.KNN(train.X, train.Y, 0, nil)).Predict(test.X))), want["knn"], 0)
	agree(t, "logistic", must(must(classify.Logistic(train.X, train.Y, nil)).Probabilities(test.X)), want["logistic"], 1e-6)
}

func TestFilesExchangedWithPandas(t *testing.T) {
	X := correlated(6, 1000, 4)
	for _, extension := range []string{".csv", ".csv.gz", ".xlsx"} {
		ours, theirs := filepath.Join(t.TempDir(), "ours"+extension), filepath.Join(t.TempDir(), "theirs"+extension)
		must(0, must(frame.FromMatrix(X)).Write(ours))
		want := python(t, arrays{"X": X}, fmt.Sprintf(`
import pandas as pd
ours, theirs, df = %q, %q, pd.DataFrame(X)
excel = ours.endswith("xlsx")
(df.to_excel if excel else df.to_csv)(theirs)
out.update(read=(pd.read_excel if excel else pd.read_csv)(ours), summary=df.describe().T, correlations=df.corr())`, ours, theirs))
		df := must(frame.Read(theirs, nil))
		agree(t, "our "+extension, want["read"], X, 1e-14)
		agree(t, "their "+extension, must(df.Matrix()), X, 1e-14)
		agree(t, "summary", must(must(df.Describe()).Tail(4).Matrix("count", "mean", "std", "min", "25%", "50%", "75%", "max")), want["summary"], 1e-12)
		agree(t, "correlations", must(df.Correlations()), want["correlations"], 1e-12)
	}
}

func TestFolds(t *testing.T) {
	X, labels := correlated(7, 103, 2), make([]int, 103)
	for i := range labels {
		labels[i] = (i*i + 3) % 7
	}
	want := python(t, arrays{"X": X, "y": column(labels)}, `
from sklearn.model_selection import KFold, StratifiedKFold
for splitter in KFold, StratifiedKFold:
    for i, rows in enumerate(splitter(5, shuffle=True, random_state=42).split(X, y)):
        out[f"{splitter.__name__}{i}"] = np.concatenate(rows)`)
	for name, set := range map[string]*datasets.Set{"KFold": must(datasets.New(X, nil)), "StratifiedKFold": must(datasets.New(X, labels))} {
		for i, fold := range must(datasets.Folds(set, 5, 42)) {
			agree(t, fmt.Sprint(name, i), column(append(fold.Train.Rows, fold.Test.Rows...)), want[fmt.Sprint(name, i)], 0)
		}
	}
}
