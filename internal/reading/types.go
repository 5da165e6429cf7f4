package reading

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// typedColumns returns the draft's columns with their names and types.
func (d *draft) typedColumns(ctx context.Context, o Options) ([]column.Column, error) {
	var columns []column.Column
	var literal []bool
	for j, c := range d.Columns {
		if c.Name != "" || !c.IsEmpty() {
			columns, literal = append(columns, c), append(literal, j < len(d.literal) && d.literal[j] && !c.IsNumeric())
		}
	}
	d.numbersRows = !d.unnamed && len(columns) > 1 && columns[0].Name == "" && isCounter(columns[0])
	column.MakeNamesDistinct(columns)
	if d.numbersRows {
		o.Text = append(slices.Clip(o.Text), columns[0].Name)
	}
	for _, name := range o.Text {
		if !slices.ContainsFunc(columns, func(c column.Column) bool { return column.Fold(c.Name) == column.Fold(name) }) {
			return nil, fmt.Errorf("the Text option names %q, but the columns are %s", name, column.QuoteList(column.Names(columns)))
		}
	}

	counts := make([]census, len(columns))
	err := parallel.For(ctx, len(columns), 1, func(j, _ int) {
		c := &columns[j]
		if c.Text != nil && !literal[j] && !o.keepsText(c.Name) {
			c.Text = c.Text.Map(trim)
			counts[j] = survey(blank(*c, o.Missing))
		}
		*c = blank(*c, o.Missing)
	})
	if err != nil {
		return nil, err
	}
	for _, n := range counts {
		d.evidence.add(n.evidence(d.separator))
	}
	marks := make([]byte, len(columns))
	if d.records {
		o.Decimal = cmp.Or(o.Decimal, ".")
	}
	for j, n := range counts {
		if marks[j], err = d.decimalMark(columns[j], n, o.Decimal); err != nil {
			return nil, err
		}
	}
	err = parallel.For(ctx, len(columns), 1, func(j, _ int) {
		switch c := &columns[j]; {
		case o.keepsText(c.Name):
			*c = d.unguarded(c.AsText())
		case o.Dates != DetectDates && mayBeDayNumbers(*c):
			*c = column.Column{Name: c.Name, Text: column.NewText(convert(c.Numbers, func(v float64) string { return SerialDate(v, false, false) }))}
		case c.Text == nil:
		case literal[j]:
			*c = literalText(ctx, d.unguarded(*c), o.Dates)
		case marks[j] != asText && (d.separator != "" || d.records || c.IsNumeric() || !looksLikeCodes(c.Text)):
			*c = blank(d.unguarded(parseNumbers(*c, marks[j])), o.Missing)
		default:
			*c = settleText(ctx, d.unguarded(c.AsText()), o.Dates)
		}
	})
	return columns, cmp.Or(err, ctx.Err())
}

// isCounter recognises the row numbers that pandas and R write.
func isCounter(c column.Column) bool {
	seen := make(map[string]bool)
	for row := range min(c.Len(), sampleRows) {
		cell := c.At(row)
		if cell == "" || !column.AllDigits(cell) || seen[cell] {
			return false
		}
		seen[cell] = true
	}
	return len(seen) > 0
}

// blank empties the cells that the user has declared missing.
func blank(c column.Column, missing []string) column.Column {
	for _, spelling := range missing {
		// By value too, so that -999 also stands for -999.0.
		value := Number(spelling)
		if slices.Contains(c.Numbers, value) {
			c.Numbers = slices.Clone(c.Numbers)
			for row, v := range c.Numbers {
				if v == value {
					c.Numbers[row] = math.NaN()
				}
			}
		}
		if c.Text != nil {
			c.Text = erase(c.Text, func(cell string) bool { return cell == trim(spelling) || c.IsNumeric() && Number(cell) == value })
		}
	}
	return c
}

func erase(text *column.Text, isMissing func(string) bool) *column.Text {
	return text.Map(func(cell string) string {
		if isMissing(cell) {
			return ""
		}
		return cell
	})
}

// unguarded removes the apostrophes that keep delimited text from being taken for formulas.
func (d *draft) unguarded(c column.Column) column.Column {
	if d.separator != "" && c.Text != nil {
		c.Text = c.Text.Map(column.Unguard)
	}
	return c
}

var codeWithE = regexp.MustCompile(`^\d+[eE]\d+$`)

// looksLikeCodes reports text cells of a workbook that would lose their meaning
// as numbers: 007, 1E2, or 1.10 beside 1.1.
func looksLikeCodes(text *column.Text) bool {
	spellings := make(map[float64]string)
	return slices.ContainsFunc(text.Values, func(cell string) bool {
		v, n := scanNumber([]byte(cell), '.')
		if n == 0 || n < len(cell) {
			return column.IsCode(cell)
		}
		other, seen := spellings[v]
		spellings[v] = cell
		return seen && other != cell && !isWhole(v) || isWhole(v) && codeWithE.MatchString(cell)
	})
}

// parseNumbers makes a column numeric, keeping its text only if some cell is a
// code or a stray.
func parseNumbers(c column.Column, mark byte) column.Column {
	text := erase(c.Text, isMissingNumber)
	values, needsText := column.Missing(len(text.Values)), false
	for code, rows := range text.Counts() {
		if cell := text.Values[code]; rows > 0 && cell != "" {
			values[code] = readNumber(cell).with(mark)
			needsText = needsText || math.IsNaN(values[code]) || column.IsCode(column.Unguard(cell))
		}
	}
	numbers := column.Spread(text, values)
	for row, stored := range c.Numbers {
		if !math.IsNaN(stored) {
			numbers[row] = stored
		}
	}
	if c.Numbers, c.Text = numbers, nil; needsText {
		c.Text = text
	}
	return c
}

// settleText gives a column that stays text its missing values, and one
// spelling for its booleans or dates.
func settleText(ctx context.Context, c column.Column, order DateOrder) column.Column {
	c.Text = c.Text.Compact()
	keepsNA := slices.Contains(c.Text.Values, "NA") && isAmongCodes(c.Text.Values)
	c.Text = erase(c.Text, func(cell string) bool { return isMissingText(cell) && (cell != "NA" || !keepsNA) }).Map(tidy)
	if !slices.ContainsFunc(c.Text.Values, isFilled) {
		return column.Column{Name: c.Name, Numbers: column.Missing(c.Len())}
	}
	if all(c.Text.Values, func(cell string) bool { return cell == "" || isBoolean(cell) }) {
		c.Text = c.Text.Map(strings.ToLower)
	}
	var dates []string
	if dates, c.Unordered = isoDates(ctx, c, order); dates != nil {
		c.Text = &column.Text{Codes: c.Text.Codes, Values: dates}
	}
	return c
}

func isBoolean(cell string) bool {
	return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

var (
	regionCode = regexp.MustCompile(`^[A-Z]{2,5}$`)
	answers    = setOf("YES", "NO", "TRUE", "FALSE", "MALE", "LOW", "HIGH")
)

// isAmongCodes reports values such as EU and APAC, among which NA is North America or Namibia.
func isAmongCodes(values []string) bool {
	codes := count(values, func(cell string) bool { return !isMissingText(cell) && !answers[cell] && regionCode.MatchString(cell) })
	return codes > 0 && 2*codes >= len(values)-count(values, isMissingText)
}

// literalText leaves text as the file declares it. Its dates are rewritten only if the user asks.
func literalText(ctx context.Context, c column.Column, order DateOrder) column.Column {
	dates, doubt := isoDates(ctx, c, order)
	switch {
	case dates != nil && order != DetectDates:
		c.Text = &column.Text{Codes: c.Text.Codes, Values: dates}
	case doubt != "" || dates != nil && !all(c.Text.Values, func(cell string) bool { return cell == "" || isISODate(cell[:min(len(cell), 10)]) }):
		c.Unordered = cmp.Or(doubt, fmt.Sprintf("the dates in column %q are stored as text, and left as written; set the Dates option to frame.DayFirst or frame.MonthFirst", c.Name))
	}
	return c
}
