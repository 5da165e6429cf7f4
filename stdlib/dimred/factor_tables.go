package dimred

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

func (r *FactorResult) factorNames() []string { return numbered("F", 1, len(r.Contributions)) }

// Tables describes the result for display: the loadings, then what each factor explains.
func (r *FactorResult) Tables() []labeled.Table {
	if r == nil || r.Loadings == nil {
		return nil
	}
	factors := r.factorNames()
	var columns []labeled.Column
	for j, name := range factors {
		columns = append(columns, labeled.Column{Name: name, Values: mat.Col(nil, j, r.Loadings)})
	}
	columns = append(columns, labeled.Column{Name: "communality", Values: r.Communalities}, labeled.Column{Name: "uniqueness", Values: r.Uniquenesses})
	loadings := labeled.Columns("Factor loadings", r.columns.labels(), columns...)
	loadings.Notes = append([]string{r.options.describe()}, r.Warnings...)

	tables := []labeled.Table{loadings, labeled.Columns("Variance explained", factors,
		labeled.Column{Name: "contribution", Values: r.Contributions},
		labeled.Column{Name: "share", Values: r.Ratios},
		labeled.Column{Name: "cumulative", Values: runningTotals(r.Ratios)},
	)}
	if r.options.Rotation == Promax {
		tables = append(tables, labeled.MatrixTable("Factor correlations", r.FactorCorrelations, factors, factors))
	}
	if r.Thresholds != nil {
		shown := min(len(factors)+2, len(r.Thresholds))
		tables = append(tables, labeled.Columns("Parallel analysis", numbered("", 1, shown),
			labeled.Column{Name: "eigenvalue", Values: r.Values[:shown]}, labeled.Column{Name: "by chance (95%)", Values: r.Thresholds[:shown]}))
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
func (r *FactorResult) Spectrum() labeled.Spectrum {
	if r == nil {
		return labeled.Spectrum{}
	}
	return labeled.Spectrum{Shares: floats.ScaleTo(make([]float64, len(r.Values)), 1/r.total, r.Values)}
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
