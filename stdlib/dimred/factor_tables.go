package dimred

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/view"
)

func (r *FactorResult) factorNames() []string { return numbered("F", 1, len(r.Contributions)) }

// Tables describes the result for display: the loadings, then what each factor explains.
func (r *FactorResult) Tables() []view.Table {
	if r == nil || r.Loadings == nil {
		return nil
	}
	factors := r.factorNames()
	var columns []view.Column
	for j, name := range factors {
		columns = append(columns, view.Column{Name: name, Values: mat.Col(nil, j, r.Loadings)})
	}
	columns = append(columns, view.Column{Name: "communality", Values: r.Communalities}, view.Column{Name: "uniqueness", Values: r.Uniquenesses})
	loadings := view.Columns("Factor loadings", r.fitted.columns.labels(), columns...)
	loadings.Notes = append([]string{r.options.describe()}, r.Warnings...)

	tables := []view.Table{loadings, view.Columns("Variance explained", factors,
		view.Column{Name: "contribution", Values: r.Contributions},
		view.Column{Name: "share", Values: r.Ratios},
		view.Column{Name: "cumulative", Values: runningTotals(r.Ratios)},
	)}
	if r.options.Rotation == Promax {
		tables = append(tables, view.Matrix("Factor correlations", r.FactorCorrelations, factors, factors))
	}
	if r.Thresholds != nil {
		shown := min(len(factors)+2, len(r.Thresholds))
		tables = append(tables, view.Columns("Parallel analysis", numbered("", 1, shown),
			view.Column{Name: "eigenvalue", Values: r.Values[:shown]}, view.Column{Name: "by chance (95%)", Values: r.Thresholds[:shown]}))
	}
	return tables
}

func (o FactorOptions) describe() string {
	extraction := [...]string{Principal: "Principal-component", MinRes: "Minimum-residual", MaximumLikelihood: "Maximum-likelihood"}[o.Extraction]
	if o.Rotation == NoRotation {
		return extraction + " extraction, not rotated."
	}
	normalised := "with"
	if o.Unnormalized {
		normalised = "without"
	}
	return fmt.Sprintf("%s extraction; %s rotation %s Kaiser normalisation.", extraction, strings.ToLower(o.Rotation.String()), normalised)
}

// Spectrum gives the correlation matrix's eigenvalues as shares, for a scree plot.
func (r *FactorResult) Spectrum() view.Spectrum {
	if r == nil {
		return view.Spectrum{}
	}
	return view.Spectrum{Shares: floats.ScaleTo(make([]float64, len(r.Values)), 1/r.total, r.Values)}
}

// Axes gives the loadings and scores, for a biplot or a heat map.
func (r *FactorResult) Axes() view.Axes {
	if r == nil || r.Loadings == nil {
		return view.Axes{}
	}
	axes := r.fitted.view("F", r.Embedding, r.Ratios)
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
