package reading

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// verdict is what becomes of a row that may sum up others.
type verdict int

const (
	keep verdict = iota
	ask
	leaveOut
)

// claim is a row that may sum up others, with the arithmetic for it.
type claim struct {
	row int
	label
	text string // of the label
	proof
	nameless     bool // its label is empty, in a table that has labels
	recurs       bool // other rows have the same label
	inCompany    bool // another row is proved by the same statistic, as subtotals are
	besideProved bool // it is in a block of rows with a proved total or mean
}

// summaryRules decide a claim. The first that holds does.
var summaryRules = []struct {
	name    string
	verdict verdict
	holds   func(c claim) bool
}{
	{"a total in every column", leaveOut, func(c claim) bool {
		return c.statistic == total && c.isWhole() && (!c.loose || c.means == 0 && (c.inCompany || c.rows > 1 && c.digits >= 4))
	}},
	{"a mean in every column", leaveOut, func(c claim) bool {
		// In the middle of a scale from Poor to Good, Average is a sample.
		return c.statistic == mean && (!c.loose || c.inCompany) && c.isWhole() && (c.above || c.below || c.digits >= 4)
	}},
	{"a statistic beside a proved one", leaveOut, func(c claim) bool { return c.besideProved && c.isWhole() }},
	{"a sum too exact for chance", leaveOut, func(c claim) bool {
		return c.statistic == nil && c.isWhole() && c.means == 0 && c.rows > 2 && c.figures > 1 && (c.digits >= 8 || c.nameless)
	}},
	{"a sum that may be chance", ask, func(c claim) bool {
		if c.statistic != nil {
			return c.statistic == total && c.rows > 1 && c.isWhole() && c.means == 0
		}
		return c.rows > 1 && c.isWhole() && (c.nameless || c.rows > 2 && c.digits >= 4) || c.agreeing > 1 && c.digits >= 7
	}},
	{"a word in a name", keep, func(c claim) bool {
		return c.statistic == nil || c.loose && (c.rows < 3 || c.digits < 4 || c.statistic == mean && !c.isWhole())
	}},
	{"a total in some columns", ask, func(c claim) bool { return c.statistic == total && c.agreeing+c.near > 0 }},
	{"a statistic in most columns", ask, func(c claim) bool { return 2*c.agreeing > c.figures || c.besideProved && c.figures > 0 }},
	{"no arithmetic", keep, func(claim) bool { return true }},
}

func (c claim) verdict() verdict {
	for _, rule := range summaryRules {
		if rule.holds(c) {
			return rule.verdict
		}
	}
	return keep
}

// findSummaries returns the rows that are proved to sum up others. Left in, a
// row of totals would pass for one very large sample.
func (d *draft) findSummaries(ctx context.Context, columns []column.Column) (rows []int, err error) {
	var numeric [][]float64
	for _, c := range columns {
		if c.IsNumeric() {
			numeric = append(numeric, c.Numbers)
		}
	}
	if len(numeric) == 0 || d.Rows < 3 {
		return nil, nil
	}
	claims, err := labelledRows(ctx, columns)
	if err != nil {
		return nil, err
	}
	// A sample called Max is missing from the others' sums until its own claim
	// has failed, so the least likely claims are struck out first.
	var unproved []claim
	for likelihood, weighed := 0, 0; likelihood <= certainLabel && len(claims) > 0 && ctx.Err() == nil; likelihood++ {
		if weighed != len(claims) {
			weigh(ctx, numeric, claims)
		}
		weighed = len(claims)
		claims = slices.DeleteFunc(claims, func(c claim) bool {
			fails := c.verdict() == keep && c.likelihood() <= likelihood
			if fails && !c.loose && (c.statistic == total || c.statistic == mean && !c.recurs) {
				unproved = append(unproved, c)
			}
			return fails
		})
	}
	if !slices.ContainsFunc(claims, func(c claim) bool { return c.statistic == total }) {
		claims = append(claims, unlabelledTotal(ctx, columns, numeric, claims)...)
		slices.SortFunc(claims, func(a, b claim) int { return a.row - b.row })
	}
	if err := cmp.Or(ctx.Err(), d.askAbout(claims)); err != nil {
		return nil, err
	}
	if len(unproved) > 0 {
		d.doubt(locale.Text("Line %d is labelled %s, but the other rows do not give its figures, so it is kept as data."), d.Lines[unproved[0].row], column.Quote(unproved[0].text))
	}
	if rows = rowsOf(claims); len(rows) > 0 {
		d.leaveOut(locale.Text("Skipped %s, proved to summarise other rows: %s. The KeepFooter option keeps such rows."), d.lineList(rows), column.Quote(strings.Join(d.cells(rows[0]), ", ")))
	}
	return rows, nil
}

func rowsOf(claims []claim) (rows []int) {
	for _, c := range claims {
		rows = append(rows, c.row)
	}
	return rows
}

// askAbout returns an error if some rows may or may not be summaries. So may a
// few that follow the total of all above them.
func (d *draft) askAbout(claims []claim) error {
	rows, why := rowsOf(claims), ""
	if at := slices.IndexFunc(claims, func(c claim) bool { return c.verdict() == ask }); at >= 0 {
		c := claims[at]
		why = fmt.Sprintf("line %d (%s) could be a sample or a summary: the other rows give %d of its %d figures",
			d.Lines[c.row], column.Quote(strings.Join(d.cells(c.row), ", ")), c.agreeing+c.means, c.figures)
	} else if n := len(claims); n > 0 {
		last := claims[n-1]
		if after := d.Rows - 1 - last.row; after > 0 && after <= min(5, last.rows) && last.above && last.rows == d.Rows-n-after {
			rows = append(rows, column.Span(last.row+1, d.Rows)...)
			why = fmt.Sprintf("line %d (%s) could be a sample or a summary: it follows the summary on line %d",
				d.Lines[last.row+1], column.Quote(strings.Join(d.cells(last.row+1), ", ")), d.Lines[last.row])
		}
	}
	if why == "" {
		return nil
	}
	const most = 100
	if len(rows) > most {
		return fmt.Errorf("%s; set KeepFooter: true to keep every row, and Filter out those of the %d like it that are summaries", why, len(rows))
	}
	return fmt.Errorf("%s; set SkipLines: []int{%s} to leave out what is no sample, or KeepFooter: true to keep every row",
		why, strings.ReplaceAll(strings.Trim(fmt.Sprint(column.Take(d.Lines, rows, 0)), "[]"), " ", ", "))
}

// labelledRows returns a claim for each row that has a label such as Total.
func labelledRows(ctx context.Context, columns []column.Column) ([]claim, error) {
	byColumn := make([][]claim, len(columns))
	err := parallel.For(ctx, len(columns), 1, func(j, _ int) {
		text := columns[j].Text
		if text == nil {
			return
		}
		labels := make(map[int32]label)
		for code, value := range text.Values {
			if l := labelOf(value); l.statistic != nil {
				labels[int32(code)] = l
			}
		}
		if len(labels) == 0 {
			return
		}
		// A word on most rows is a class. So is an N or SD that outnumbers every total and mean.
		counts, most := text.Counts(), int32(1)
		for code, l := range labels {
			if l.statistic.of == nil {
				most = max(most, counts[code])
			}
		}
		for row, code := range text.Codes {
			if l, ok := labels[code]; ok && counts[code] <= most && 2*int(counts[code]) <= len(text.Codes) {
				byColumn[j] = append(byColumn[j], claim{row: row, label: l, text: text.Values[code]})
			}
		}
	})
	claims := slices.Concat(byColumn...)
	slices.SortStableFunc(claims, func(a, b claim) int { return a.row - b.row })
	return slices.CompactFunc(claims, func(a, b claim) bool { return a.row == b.row }), err
}

// weigh gives each claim its best proof.
func weigh(ctx context.Context, numeric [][]float64, claims []claim) {
	l := newLedger(numeric, rowsOf(claims))
	uses, borne := make(map[string]int), make(map[string]int)
	for k := 0; k < len(claims) && ctx.Err() == nil; k++ {
		c := &claims[k]
		// Twenty failures show a class, whose other rows need no trial.
		if c.proof = (proof{}); uses[c.text] < 20 || 2*borne[c.text] > uses[c.text] {
			c.proof = l.best(c.row, c.statistic)
		}
		if uses[c.text]++; 2*c.agreeing > c.figures || c.statistic == total && c.agreeing > 0 {
			borne[c.text]++
		}
	}
	for k, c := range claims {
		// Among the rows of a class, some are near the mean by chance.
		if claims[k].besideProved, claims[k].recurs = false, uses[c.text] > 1; claims[k].recurs && 2*borne[c.text] <= uses[c.text] {
			claims[k].proof = proof{}
		}
	}
	whole := make(map[*statistic]int)
	for _, c := range claims {
		if c.isWhole() {
			whole[c.statistic]++
		}
	}
	for k, c := range claims {
		claims[k].inCompany = whole[c.statistic] > 1
	}
	for lo, hi := 0, 0; lo < len(claims); lo = hi {
		for hi++; hi < len(claims) && claims[hi].row == claims[hi-1].row+1; {
			hi++
		}
		proved := slices.ContainsFunc(claims[lo:hi], func(c claim) bool { return c.verdict() == leaveOut })
		for k := lo; k < hi; k++ {
			claims[k].besideProved = proved
		}
	}
}

// unlabelledTotal finds a row that is the sum of the others, whatever it is
// called.
func unlabelledTotal(ctx context.Context, columns []column.Column, numeric [][]float64, others []claim) []claim {
	const mostColumns = 8
	taken, halves := rowsOf(others), slices.Repeat([]int{-1}, min(len(numeric), mostColumns))
	// The caller notices cancellation.
	_ = parallel.For(ctx, len(halves), parallel.Grain(len(numeric[0])), func(lo, hi int) {
		for j := lo; j < hi; j++ {
			halves[j] = rowOfHalf(numeric[j], taken)
		}
	})
	votes, best := make(map[int]int), -1
	for _, row := range halves {
		if votes[row]++; row >= 0 && (best < 0 || votes[row] > votes[best]) {
			best = row
		}
	}
	if best < 0 {
		return nil
	}
	c := claim{row: best, nameless: columns[0].IsMissing(best)}
	if at := slices.IndexFunc(columns, func(c column.Column) bool { return !c.IsNumeric() }); at >= 0 {
		c.nameless = c.nameless || columns[at].IsMissing(best)
	}
	l := newLedger(numeric, slices.Sorted(slices.Values(append(taken, best))))
	if c.proof = l.check(best, total, 0, len(l.bounds)-1); c.verdict() == keep {
		return nil
	}
	return []claim{c}
}

// rowOfHalf returns the row that holds half of a column's sum, or -1. It passes
// over some rows, given in rising order.
func rowOfHalf(values []float64, skip []int) int {
	sum, largest, at := 0.0, 0.0, -1
	for row, v := range values {
		if len(skip) > 0 && skip[0] == row {
			skip = skip[1:]
		} else if !math.IsNaN(v) {
			if sum += v; math.Abs(v) > largest {
				largest, at = math.Abs(v), row
			}
		}
	}
	if at < 0 || !addsUp(sum-values[at], values[at], len(values)) {
		return -1
	}
	return at
}
