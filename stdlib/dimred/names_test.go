package dimred_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/frame"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

func TestNamesTravel(t *testing.T) {
	df := must(frame.Parse("region,town,a,b,c\nN,Ayr,1,2,3\nN,Bath,2,1,5\nS,Cork,4,4,4\nS,Derry,3,7,9\nS,Ely,8,6,9\n", nil))
	X := must(df.Matrix())
	scaled := must(dimred.Standardize(X)).Scaled
	mds := must(dimred.MDS(must(dimred.Distances(scaled, dimred.Manhattan)), 2, &dimred.MDSOptions{Metric: dimred.Precomputed}))
	byRegion := must(must(df.NameRows("region")).Matrix())
	loadings := must(frame.FromMatrix(must(dimred.FactorAnalysis(X, 2, nil)).Loadings))
	for want, got := range map[string][]string{
		"Ayr Bath Cork Derry Ely": mds.Tables()[1].RowNames,
		"Bath Cork":               labeled.RowNames(must(must(dimred.PCA(X, 2, nil)).Transform(X.Slice(1, 3, 0, 3)))),
		"N N S S S":               labeled.RowNames(must(dimred.PCA(byRegion, 2, nil)).Axes().Scores),
		"row F1 F2":               loadings.ColumnNames(),
		"a b c":                   must(loadings.Text("row")),
	} {
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestTransformFollowsTheFields(t *testing.T) {
	X := curvedSheet(8, 80, 5)
	fresh := curvedSheet(8, 90, 5).Slice(0, 10, 0, 5)
	pca, isomap, lle := must(dimred.PCA(X, 2, nil)), must(dimred.Isomap(X, 2, nil)), must(dimred.LLE(X, 2, nil))
	tsne := must(dimred.TSNE(X, 2, &dimred.TSNEOptions{Iterations: 50}))
	for model, field := range map[dimred.Transformer]**mat.Dense{pca: &pca.Components, isomap: &isomap.Embedding, lle: &lle.Embedding, tsne: &tsne.Embedding} {
		rows := fresh
		if model == tsne {
			rows = X // copies land on their originals
		}
		want := must(model.Transform(rows))
		want.Scale(-1, want)
		(*field).Scale(-1, *field)
		checkClose(t, fmt.Sprintf("a mirrored %T", model), must(model.Transform(rows)), want, 1e-12)
		*field = mat.NewDense(3, 2, nil)
		_, err := model.Transform(rows)
		wantError(t, err, "no longer fit")
		wantError(t, model.Save(filepath.Join(t.TempDir(), "model")), "has been changed")
	}
}

func TestUMAPTakesEitherKindOfLabel(t *testing.T) {
	iris := datasets.Iris()
	numbers, names := slices.Clone(iris.Y), iris.Labels()
	for i := 0; i < len(names); i += 4 {
		numbers[i], names[i] = -1, ""
	}
	fit := func(labels labeled.Labels) *mat.Dense {
		return must(dimred.UMAP(iris.X, 2, &dimred.UMAPOptions{Labels: labels, Epochs: 10})).Embedding
	}
	if !mat.Equal(fit(numbers), fit(names)) || !mat.Equal(fit(nil), fit([]int(nil))) || mat.Equal(fit(names), fit(nil)) {
		t.Error("the kind of label matters, or labels do not")
	}
}
