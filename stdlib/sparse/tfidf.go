package sparse

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/modelfile"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// TFIDFOptions are the settings of [TFIDF].
type TFIDFOptions struct {
	// Sublinear replaces each count c by 1 + ln c, as sublinear_tf does.
	Sublinear bool
	// Unnormalized leaves the rows at their lengths, as norm=None does.
	Unnormalized bool
}

// TFIDFResult holds weighted counts, and the weights to give those of new documents.
type TFIDFResult struct {
	// Weighted holds the fitted rows, under their names. It is nil from [Load].
	Weighted *Matrix
	// IDF is each column's weight: 1 + ln((1 + rows)/(1 + rows that have it)).
	IDF []float64
	// Vocabulary names the columns, if they had names. Pass it to [Counts] for new documents.
	Vocabulary []string

	options TFIDFOptions
}

// TFIDF multiplies each count by a weight that is greater for rarer words, and
// gives each row length 1. The result is that of scikit-learn's TfidfTransformer.
func TFIDF(counts mat.Matrix, options *TFIDFOptions) (_ *TFIDFResult, err error) {
	defer intake.Named("sparse.TFIDF", &err)
	m, err := readCounts(counts)
	if err != nil {
		return nil, err
	}
	if err := memory.Check(8*float64(m.data.Cols), fmt.Sprintf("weighing %d columns", m.data.Cols)); err != nil {
		return nil, err
	}
	r := &TFIDFResult{IDF: make([]float64, m.data.Cols), Vocabulary: m.ColumnNames(), options: *cmp.Or(options, &TFIDFOptions{})}
	for _, j := range m.data.Index {
		r.IDF[j]++
	}
	for j, documents := range r.IDF {
		r.IDF[j] = 1 + math.Log(float64(1+m.data.Len())/(1+documents))
	}
	if r.Weighted, err = r.weigh(m); err != nil {
		return nil, err
	}
	return r, nil
}

func readCounts(counts mat.Matrix) (*Matrix, error) {
	m, err := read(context.Background(), counts)
	if err != nil {
		return nil, err
	}
	m.DoNonZero(func(i, j int, v float64) {
		if err == nil && !(v > 0 && v <= math.MaxFloat64) {
			err = fmt.Errorf("row %d, %s is %v, but a count is finite and not negative", i, intake.Column(m.columns, j), v)
		}
	})
	return m, err
}

// Transform weighs the counts of new documents, which must have the fitted columns.
func (r *TFIDFResult) Transform(counts mat.Matrix) (_ *Matrix, err error) {
	defer intake.Named("TFIDF.Transform", &err)
	if r == nil || r.IDF == nil {
		return nil, intake.ErrNotFitted
	}
	m, err := readCounts(counts)
	if err != nil {
		return nil, err
	}
	if err := intake.MatchColumns(m.data.Cols, m.columns, len(r.IDF), r.Vocabulary); err != nil {
		return nil, fmt.Errorf("%w: count new documents with the option Vocabulary", err)
	}
	return r.weigh(m)
}

// weigh gives m, which read made, entries of its own, and weighs them.
func (r *TFIDFResult) weigh(m *Matrix) (*Matrix, error) {
	m.data = *m.data.Clone()
	for i := range m.data.Len() {
		columns, values := m.data.Row(i)
		for e, j := range columns {
			if r.options.Sublinear {
				values[e] = 1 + math.Log(values[e])
			}
			values[e] *= r.IDF[j]
		}
		length := linalg.Norm(values)
		if !(length <= math.MaxFloat64) {
			return nil, linalg.ErrNotFinite
		}
		if !r.options.Unnormalized {
			pairwise.Normalize(values, values)
		}
	}
	m.data.Tidy() // a weight may be zero
	return m, nil
}

// Tables describes the result for display.
func (r *TFIDFResult) Tables() []labeled.Table {
	if r == nil {
		return nil
	}
	tables := []labeled.Table{{Title: locale.Sprintf("TF-IDF weights of %d columns", len(r.IDF))}}
	if r.Weighted != nil {
		tables = append(tables, r.Weighted.Tables()...)
	}
	return tables
}

func init() { modelfile.Register("sparse.TFIDF", (*TFIDFResult).fields) }

// Save writes the result, without Weighted, to a file for [Load].
func (r *TFIDFResult) Save(path string) (err error) {
	defer intake.Named("TFIDF.Save", &err)
	return modelfile.Save(path, r)
}

// Load reads the weights that [TFIDFResult.Save] wrote.
func Load(path string) (_ *TFIDFResult, err error) {
	defer intake.Named("sparse.Load", &err)
	return modelfile.Load[*TFIDFResult](context.Background(), path)
}

func (r *TFIDFResult) fields(f *modelfile.File) {
	f.Floats("IDF", &r.IDF, "columns")
	f.Optional().Strings("Vocabulary", &r.Vocabulary, "columns")
	f.Bool("sublinear", &r.options.Sublinear)
	f.Bool("unnormalized", &r.options.Unnormalized)
}
