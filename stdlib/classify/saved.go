package classify

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/modelfile"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Classifier is a fitted model that tells the classes of new rows, and can be
// kept in a file. Several goroutines may use one at once.
type Classifier interface {
	Predict(X mat.Matrix) ([]int, error)
	PredictContext(ctx context.Context, X mat.Matrix) ([]int, error)
	PredictLabels(X mat.Matrix) ([]string, error)
	PredictLabelsContext(ctx context.Context, X mat.Matrix) ([]string, error)
	Probabilities(X mat.Matrix) (*mat.Dense, error)
	ProbabilitiesContext(ctx context.Context, X mat.Matrix) (*mat.Dense, error)
	Score(X mat.Matrix, labels labeled.Labels) (float64, error)
	ScoreContext(ctx context.Context, X mat.Matrix, labels labeled.Labels) (float64, error)
	// Save writes the model to a file for [Load], which NumPy's np.load opens too.
	// The old file stays untouched until the new one is complete.
	Save(path string) error
}

func init() {
	modelfile.Register("classify.Logistic", (*LogisticModel).fields)
	modelfile.Register("classify.KNN", (*KNNModel).fields)
}

// Load reads a model that Save wrote. It gives the same bits as the original.
// For its fields, assert its type, as in model.(*classify.LogisticModel).
func Load(path string) (Classifier, error) { return LoadContext(context.Background(), path) }

// LoadContext is [Load] under a context.
func LoadContext(ctx context.Context, path string) (Classifier, error) {
	model, err := modelfile.Load[Classifier](ctx, path)
	return model, inPackage(err)
}

func (fitted *schema) fields(f *modelfile.File) {
	f.Columns(&fitted.columns, &fitted.names)
	f.Classes(&fitted.classes)
}

// Save writes the model to a file for [Load].
func (m *LogisticModel) Save(path string) error { return inPackage(modelfile.Save(path, m)) }

func (m *LogisticModel) fields(f *modelfile.File) {
	m.schema.fields(f)
	f.Text("link", (*string)(&m.link))
	f.Require("link", m.link == multinomial || m.link == oneVsRest || m.link == binary)
	f.Matrix("Coefficients", &m.Coefficients, "outputs", "columns")
	f.Floats("Intercepts", &m.Intercepts, "outputs")
	f.Require("the number of Intercepts", m.fits())
	f.Int("Iterations", &m.Iterations)
	if f.Bool("Converged", &m.Converged); f.Loaded() {
		m.Classes, m.ClassNames = m.schema.classes.Lists()
	}
}

// Save writes the model, which includes the training rows, to a file for [Load].
func (m *KNNModel) Save(path string) error { return inPackage(modelfile.Save(path, m)) }

func (m *KNNModel) fields(f *modelfile.File) {
	m.schema.fields(f)
	f.Int("k", &m.k)
	f.Bool("weighted", &m.weighted)
	f.Samples("fitted", &m.rows, "rows", "columns")
	f.Ints("targets", &m.targets, "rows")
	f.Require("targets", !slices.ContainsFunc(m.targets, func(class int) bool { return class < 0 || class >= m.schema.classes.Len() }))
	if f.Loaded() {
		m.Classes, m.ClassNames = m.schema.classes.Lists()
	}
}
