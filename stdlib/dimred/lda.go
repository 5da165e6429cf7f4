package dimred

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// LDAOptions are the settings of [LDA]. Both help when there are many columns
// for the number of rows.
type LDAOptions struct {
	// Shrinkage, from 0 to 1, replaces the scatter within classes Sw by
	// (1 − Shrinkage)·Sw + Shrinkage·m·I, where m is the mean of Sw's diagonal.
	// It depends on the columns' units, so standardise them first.
	Shrinkage float64
	// PCA, if not 0, first reduces the data to so many principal components.
	// The result still takes rows with the original columns.
	PCA int
}

// LDAResult holds the axes that best separate some classes.
type LDAResult struct {
	// Embedding holds each row's scores: samples × components. Without
	// shrinkage, their covariance within classes, Sw / rows, is the identity.
	Embedding *mat.Dense
	// Components holds the axes as columns: variables × components. The scores are
	// (X − Mean)·Components.
	Components *mat.Dense
	// Values are the eigenvalues of Sw⁻¹·Sb, largest first: the scatter between
	// classes over that within them, along each axis.
	Values []float64
	// Ratios are the values' shares of their sum over all axes, kept or not.
	Ratios []float64
	// Mean is each column's mean, and ClassMeans each class's: classes × variables.
	Mean       []float64
	ClassMeans *mat.Dense
	// Classes are the distinct labels, in order; with text labels they are 0, 1, ….
	// ClassNames are the labels as text, and Priors their shares of the rows.
	Classes    []int
	ClassNames []string
	Priors     []float64
	// Rank is the number of independent directions in which classes vary. If it is
	// less than the number of columns, Sw was singular and its pseudo-inverse was used.
	Rank int

	columns    columns
	classifier discriminant
	options    LDAOptions
	rows       int
}

// LDA finds the k axes along which the classes lie furthest apart, relative to
// their own spread: linear discriminant analysis. The labels are []int or
// []string, one for each row. There are at most classes − 1 axes; k = 0 keeps all.
// See [ScatterMatrices] for Sw and Sb.
func LDA(X mat.Matrix, labels labeled.Labels, k int, options *LDAOptions) (*LDAResult, error) {
	return LDAContext(context.Background(), X, labels, k, options)
}

// LDAContext is [LDA] under a context.
func LDAContext(ctx context.Context, X mat.Matrix, labels labeled.Labels, k int, options *LDAOptions) (_ *LDAResult, err error) {
	defer named("LDA", &err)
	r := &LDAResult{options: orDefault(options)}
	in, err := readShape(ctx, X, 2)
	if err != nil {
		return nil, err
	}
	c, err := readClasses(labels, in.Rows)
	if err != nil {
		return nil, err
	}
	if err := r.options.check(in, c.Len(), k); err != nil {
		return nil, err
	}
	g, err := groupRows(ctx, in, c)
	if err != nil {
		return nil, err
	}
	find := discriminantAxes
	if r.options.PCA > 0 {
		find = discriminantAxesAfterPCA
	}
	all, rank, err := find(ctx, g, r.options)
	if err != nil {
		return nil, err
	}
	if err := checkComponents(k, 0, len(all.Values), "the number of directions in which the classes vary"); err != nil {
		return nil, err
	}
	k, r.Rank = cmp.Or(k, len(all.Values)), rank
	fixSigns(all.Vectors)

	r.rows, r.Mean = in.Rows, g.mean
	r.Classes, r.ClassNames = c.Lists()
	r.ClassMeans = labeled.Attach(mat.NewDense(len(g.groups), in.Cols, nil), r.ClassNames, in.names)
	for class, group := range g.groups {
		r.ClassMeans.SetRow(class, group.Mean)
		r.Priors = append(r.Priors, g.prior(class))
	}
	r.Values, r.Ratios = slices.Clone(all.Values[:k]), floats.ScaleTo(make([]float64, k), 1/floats.Sum(all.Values), all.Values[:k])
	r.columns = in.columns()
	r.Components = r.columns.weights(linalg.Clone(all.Vectors.ColRange(0, k)), "LD")
	r.classifier = newDiscriminant(g, all.Vectors)
	if r.Embedding, err = r.linear().scores(ctx, in); err != nil {
		return nil, err
	}
	return r, nil
}

func (o LDAOptions) check(in input, classes, k int) error {
	switch most := min(in.Rows, in.Cols); {
	case classes < 2:
		return errors.New("all rows have the same label, but there must be at least 2 classes")
	case classes == in.Rows:
		return errors.New("every row has a label of its own, but a class needs several rows to have a spread")
	case !(o.Shrinkage >= 0 && o.Shrinkage <= 1):
		return fmt.Errorf("the option Shrinkage is %v, but must be from 0 to 1", o.Shrinkage)
	case o.PCA < 0 || o.PCA > most:
		return fmt.Errorf("the option PCA is %d, but must be from 0 to %d (the lesser of rows and columns)", o.PCA, most)
	}
	return checkComponents(k, 0, min(classes-1, cmp.Or(o.PCA, in.Cols)), "the number of classes less one, or of columns if that is fewer; 0 keeps all")
}

// discriminantAxes returns every eigenpair of Sw⁻¹·Sb that can be above 0, and
// the rank of Sw. Once Sw is whitened, they are the principal axes of the class means.
func discriminantAxes(ctx context.Context, g grouped, options LDAOptions) (all linalg.Eigen, rank int, err error) {
	w, err := newWhitener(ctx, g, options.Shrinkage)
	if err != nil {
		return all, 0, err
	}
	means, err := w.stretch(ctx, g.weightedOffsets(g.offsets).Standardized(nil, w.scale))
	if err != nil {
		return all, 0, err
	}
	size := linalg.Norm(means.Data)
	switch {
	case !(size < 1e150):
		return all, 0, linalg.ErrNotFinite
	case size < 1e-12:
		return all, 0, errors.New("the classes have the same mean in every direction in which they vary, so no axis separates them; try the option Shrinkage, or KernelPCA")
	}
	s, err := input{Dense: means}.decompose(ctx, nil, nil, size, linalg.Rank{Count: min(len(g.groups)-1, w.rank())})
	if err != nil {
		return all, 0, err
	}
	axes, err := w.stretch(ctx, s.Axes.T())
	if err != nil {
		return all, 0, err
	}
	all.Values = floats.MulTo(s.Values, s.Values, s.Values)
	all.Vectors = linalg.Clone(axes.Standardized(nil, w.scale).T())
	return all, w.rank(), g.checkResult(ctx, all.Vectors)
}

// discriminantAxesAfterPCA is discriminantAxes within the leading principal components.
func discriminantAxesAfterPCA(ctx context.Context, g grouped, options LDAOptions) (all linalg.Eigen, rank int, err error) {
	size := math.Hypot(linalg.Norm(g.withinDeviations()), linalg.Norm(g.offsets.Data))
	pca, err := g.decompose(ctx, g.mean, nil, size, linalg.Rank{Count: options.PCA})
	if err != nil {
		return all, 0, err
	}
	if g, err = groupRows(ctx, input{Dense: pca.Scores}, g.classes); err != nil {
		return all, 0, err
	}
	if all, rank, err = discriminantAxes(ctx, g, options); err != nil {
		return all, 0, err
	}
	all.Vectors, err = linalg.Mul(ctx, pca.Axes, all.Vectors)
	return all, rank, err
}

func (r *LDAResult) linear() linearMap {
	if r == nil {
		return linearMap{}
	}
	return linearMap{columns: r.columns, mean: r.Mean, axes: r.Components}
}

// Transform returns the scores of new rows.
func (r *LDAResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [LDAResult.Transform] under a context.
func (r *LDAResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("LDA.Transform", &err)
	return r.linear().apply(ctx, X)
}

// Tables describes the result for display.
func (r *LDAResult) Tables() []labeled.Table {
	cols := r.columns.count
	title := locale.Sprintf("LDA of %d rows × %d columns in %d classes", r.rows, cols, len(r.Classes))
	tables := r.linear().tables(title, "LD", locale.Text("Components"), labeled.Column{Name: locale.Text("eigenvalue"), Values: r.Values}, r.Ratios)
	if tables == nil {
		return nil
	}
	note := func(format string, value any) {
		tables[0].Notes = append(tables[0].Notes, locale.Sprintf(format, value))
	}
	if r.options.PCA > 0 {
		note("The data was first reduced to %d principal components.", r.options.PCA)
	}
	if r.options.Shrinkage > 0 {
		note("The scatter within classes was shrunk by %v.", r.options.Shrinkage)
	}
	if r.Rank < cmp.Or(r.options.PCA, cols) {
		note("The scatter within classes has rank %d, so its pseudo-inverse was used.", r.Rank)
	}
	return tables
}

// Spectrum gives display.Scree the axes' shares.
func (r *LDAResult) Spectrum() labeled.Spectrum { return labeled.Spectrum{Shares: r.Ratios} }

// Axes gives display.Biplot and display.Loadings the scores and the components.
func (r *LDAResult) Axes() labeled.Axes { return r.linear().view("LD", r.Embedding, r.Ratios) }
