package dimred

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

func (r *FactorResult) factorNames() []string { return numbered("F", 1, len(r.Contributions)) }

// Tables describes the result for display: the loadings, what each factor
// explains, and the fit.
func (r *FactorResult) Tables() []labeled.Table {
	if r == nil || r.Loadings == nil {
		return nil
	}
	factors := r.factorNames()
	var columns []labeled.Column
	for j, name := range factors {
		columns = append(columns, labeled.Column{Name: name, Values: mat.Col(nil, j, r.Loadings)})
	}
	columns = append(columns, labeled.Column{Name: locale.Text("communality"), Values: r.Communalities}, labeled.Column{Name: locale.Text("uniqueness"), Values: r.Uniquenesses})
	loadings := labeled.Columns(locale.Text("Factor loadings"), r.columns.labels(), columns...)
	loadings.Notes = r.notes()
	if heaviest := labeled.WeightsTable(loadings.Title, labeled.Wrap(r.Loadings, loadings.RowNames, factors)); heaviest.Full != nil {
		whole := loadings
		heaviest.Full, heaviest.Notes = &whole, append(heaviest.Notes, whole.Notes...)
		loadings = heaviest
	}

	tables := []labeled.Table{loadings, labeled.Columns(locale.Text("Variance explained"), factors,
		labeled.Column{Name: locale.Text("contribution"), Values: r.Contributions},
		labeled.Column{Name: locale.Text("share"), Values: r.Ratios},
		labeled.Column{Name: locale.Text("cumulative"), Values: runningTotals(r.Ratios)},
	)}
	if r.options.Rotation.isOblique() {
		tables = append(tables,
			labeled.MatrixTable(locale.Text("Factor correlations"), r.FactorCorrelations, factors, factors),
			labeled.MatrixTable(locale.Text("Structure matrix"), r.Structure, r.columns.labels(), factors))
	}
	if r.Thresholds != nil {
		shown := min(len(factors)+2, len(r.Thresholds))
		tables = append(tables, labeled.Columns(locale.Text("Parallel analysis"), numbered("", 1, shown),
			labeled.Column{Name: locale.Text("eigenvalue"), Values: r.Values[:shown]}, labeled.Column{Name: locale.Text("by chance (95%)"), Values: r.Thresholds[:shown]}))
	}
	if r.options.Extraction != Principal { // which does not try to fit the correlations
		tables = append(tables, r.fitTable())
	}
	return tables
}

func (r *FactorResult) fitTable() labeled.Table {
	title := locale.Text("Fit of the model")
	if r.DF == 0 {
		return labeled.Table{Title: title, Notes: []string{locale.Sprintf("Not judged: that needs more correlations than unknowns, more rows than variables, no redundant variable, and at most %d variables.", mostJudged)}}
	}
	return figuresTable(title, figure("χ²", r.ChiSquare), figure("df", r.DF), pValue(r.P), figure("RMSEA", r.RMSEA), figure("TLI", r.TLI))
}

func (r *FactorResult) notes() []string {
	o := r.options
	extraction := [...]string{
		Principal: locale.Text("Principal-component extraction"), MinRes: locale.Text("Minimum-residual extraction"),
		MaximumLikelihood: locale.Text("Maximum-likelihood extraction"), PrincipalAxis: locale.Text("Principal-axis extraction"),
	}[o.Extraction]
	rotation := strings.ToLower(o.Rotation.String())
	method := locale.Sprintf("%s; %s rotation with Kaiser normalisation.", extraction, rotation)
	if o.Rotation == NoRotation {
		method = locale.Sprintf("%s, not rotated.", extraction)
	} else if o.Unnormalized {
		method = locale.Sprintf("%s; %s rotation without Kaiser normalisation.", extraction, rotation)
	}
	return append([]string{method}, r.Warnings...)
}

// table returns what build makes, unless the result cannot give it.
func (r *FactorResult) table(name string, build func() labeled.Table) labeled.Table {
	if r == nil || r.Loadings == nil {
		return labeled.Table{Err: fmt.Errorf("FactorAnalysis.%s: %w", name, intake.ErrNotFitted)}
	}
	return build()
}

// LoadingsTable sorts the variables by the factor on which they load most, and
// leaves blank the loadings below cut in size, such as 0.4.
func (r *FactorResult) LoadingsTable(cut float64) labeled.Table {
	return r.table("LoadingsTable", func() labeled.Table {
		t := sortedLoadings(locale.Text("Factor loadings"), r.Loadings, r.columns.labels(), r.factorNames(), r.Communalities, cut)
		t.Notes = slices.Concat(t.Notes, r.notes())
		return t
	})
}

// VarianceTable sets side by side the variance of every principal component, and
// of the factors as extracted and as rotated, each with its percentage of the total.
func (r *FactorResult) VarianceTable() labeled.Table {
	return r.table("VarianceTable", func() labeled.Table {
		var columns []labeled.Column
		stage := func(name string, variances []float64) {
			percent := floats.ScaleTo(make([]float64, len(variances)), 100/r.total, variances)
			columns = append(columns, labeled.Column{Name: name, Values: variances},
				labeled.Column{Name: name + " %", Values: percent}, labeled.Column{Name: locale.Sprintf("%s cumulative %%", name), Values: runningTotals(percent)})
		}
		stage(locale.Text("initial"), r.Values)
		stage(locale.Text("extracted"), r.Extracted)
		if r.options.Rotation != NoRotation {
			stage(locale.Text("rotated"), r.Contributions)
		}
		t := labeled.Columns(locale.Text("Total variance explained"), numbered("", 1, len(r.Values)), columns...)
		t.Notes = r.notes()
		return t
	})
}

// WeightsTable has the score coefficients, which turn standardised rows into scores.
func (r *FactorResult) WeightsTable() labeled.Table {
	return r.table("WeightsTable", func() labeled.Table {
		return labeled.MatrixTable(locale.Text("Score coefficients"), r.Weights, r.columns.labels(), r.factorNames())
	})
}

// Spectrum gives the correlation matrix's eigenvalues, for a scree plot.
func (r *FactorResult) Spectrum() labeled.Spectrum {
	if r == nil {
		return labeled.Spectrum{}
	}
	return labeled.Spectrum{Shares: floats.ScaleTo(make([]float64, len(r.Values)), 1/r.total, r.Values), Values: r.Values, Thresholds: r.Thresholds}
}

// Axes gives the loadings and scores, for a biplot or a heat map.
func (r *FactorResult) Axes() labeled.Axes {
	if r == nil || r.Loadings == nil {
		return labeled.Axes{}
	}
	axes := r.linear().view("F", r.Embedding, r.Ratios)
	axes.Loadings = r.Loadings
	return axes
}

// list names the first few of the given columns for a message.
func (c columns) list(which []int) string {
	const most = 6
	var names []string
	for _, j := range which[:min(len(which), most)] {
		names = append(names, c.describe(j))
	}
	if len(which) > most {
		names = append(names, fmt.Sprintf("and %d more", len(which)-most))
	}
	return strings.Join(names, ", ")
}
