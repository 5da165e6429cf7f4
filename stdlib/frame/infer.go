package frame

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// table is a file's data before its columns have types. Each column holds
// either plain numbers or trimmed text, and may lack a name.
type table struct {
	columns   []column
	lines     []int32 // of each row
	short     []int32 // lines that had too few fields
	unnamed   bool    // there was no header
	notes     []string
	separator string // empty for a workbook
	evidence  marks  // from the columns that are already numbers
	mark      string // the decimal mark, if reading has fixed it
}

func (t *table) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

func (o Options) keepsText(name string) bool {
	return slices.ContainsFunc(o.Text, func(text string) bool { return fold(text) == fold(name) })
}

// infer gives each column its name and type.
func (t *table) infer(ctx context.Context, o Options) (*Frame, error) {
	f := &Frame{rows: len(t.lines), lines: t.lines}
	t.columns = slices.DeleteFunc(t.columns, func(c column) bool { return c.name == "" && f.present(c) == 0 })
	rowNumbers := !t.unnamed && len(t.columns) > 1 && t.columns[0].name == "" && isCounter(t.columns[0])
	makeNamesDistinct(t.columns)
	f.columns = t.columns
	if rowNumbers {
		t.columns[0] = t.columns[0].asText()
		o.Text = append(slices.Clip(o.Text), t.columns[0].name)
		t.note("The unnamed first column numbers the rows, so it is kept as text.")
	}
	for _, name := range o.Text {
		if _, err := f.index(name); err != nil {
			return nil, fmt.Errorf("the Text option names %q, but the columns are %s", name, quoteList(f.ColumnNames()))
		}
	}

	counts := make([]census, len(t.columns))
	err := parallel.For(ctx, len(counts), 1, func(j, _ int) {
		t.columns[j].blank(o.Missing)
		if !o.keepsText(t.columns[j].name) {
			counts[j] = survey(ctx, t.columns[j].text)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, c := range counts {
		t.evidence.add(c.evidence())
	}
	marks := make([]byte, len(counts))
	for j, c := range counts {
		if c.isMostlyNumbers() {
			if marks[j], err = t.decimalMark(t.columns[j], c, cmp.Or(t.mark, o.Decimal)); err != nil {
				return nil, err
			}
		}
	}
	err = parallel.For(ctx, len(counts), 1, func(j, _ int) {
		switch c := &t.columns[j]; {
		case c.text == nil || o.keepsText(c.name):
		case marks[j] != 0:
			c.parseNumbers(ctx, marks[j], o.Missing)
		default:
			c.tidyText(ctx, t.separator != "", o.Dates)
		}
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	for j, c := range t.columns {
		if dates := c.serialDates(); dates != nil {
			t.columns[j] = column{name: c.name, text: dates}
			t.note("Column %q holds a spreadsheet's day numbers, which are read as dates.", c.name)
		}
	}
	t.noteDoubts(f)
	f.Notes = t.notes
	return f, nil
}

// isCounter recognises the row numbers that pandas and R write.
func isCounter(c column) bool {
	seen := make(map[string]bool)
	for i := range min(max(len(c.numbers), len(c.text)), sampleRows) {
		cell := c.at(i)
		if cell == "" || !allDigits(cell) || seen[cell] {
			return false
		}
		seen[cell] = true
	}
	return len(seen) > 0
}

// makeNamesDistinct names unnamed columns, and numbers repeats: a, a_2, a_3.
func makeNamesDistinct(columns []column) {
	taken, uses := make(map[string]bool), make(map[string]int)
	for _, c := range columns {
		taken[c.name] = true
	}
	for j := range columns {
		base := cmp.Or(columns[j].name, defaultName(j))
		name := base
		if uses[base] > 0 || columns[j].name == "" {
			for taken[name] {
				uses[base]++
				name = fmt.Sprint(base, "_", max(2, uses[base]))
			}
		}
		columns[j].name, taken[name] = name, true
		if name == base {
			uses[base]++
		}
	}
}

// decimalMark chooses the mark for a mostly numeric column: the one given, or
// the one that its own numbers require, or the one that the file's do.
func (t *table) decimalMark(c column, count census, given string) (byte, error) {
	own, file := count.evidence(), t.evidence.plainMark(t.separator)
	switch {
	case given != "":
		return given[0], nil
	case own.comma && t.separator == "," && t.evidence.point:
		return '.', nil // "1,2" beside 1.5 is a list or a slip, and is reported as not a number
	case own.comma:
		return ',', nil
	case own.point || count.ambiguous < 0:
		return '.', nil
	}
	cell := c.text[count.ambiguous]
	// With no evidence at all, a comma is a thousands separator only in CSV.
	guessed := !t.evidence.point && !t.evidence.comma && t.separator != "," && slices.ContainsFunc(c.text, func(cell string) bool { return strings.Contains(cell, ",") })
	if file == 0 || guessed {
		r := readNumber(cell)
		return 0, fmt.Errorf(`line %d, column %q: %s could be %s or %s; set the Decimal option to "." for the first or "," for the second`,
			t.lines[count.ambiguous], c.name, quote(cell), formatNumber(r.point), formatNumber(r.comma))
	}
	return file, nil
}

// blank empties the cells that the user has declared missing.
func (c *column) blank(missing []string) {
	for _, spelling := range missing {
		for i, cell := range c.text {
			if cell == trim(spelling) {
				c.text[i] = ""
			}
		}
		// By value too, so that -999 also stands for -999.0.
		value := readNumber(spelling).point
		for i, v := range c.numbers {
			if v == value {
				c.numbers[i] = math.NaN()
				if c.text != nil {
					c.text[i] = ""
				}
			}
		}
	}
}

// parseNumbers makes a column of text numeric, keeping the text only if some
// cell is a code or a stray.
func (c *column) parseNumbers(ctx context.Context, mark byte, missing []string) {
	c.numbers = make([]float64, len(c.text))
	needsText := false
	for i, cell := range untilDone(ctx, c.text) {
		c.numbers[i] = readNumber(cell).with(mark)
		if math.IsNaN(c.numbers[i]) && isMissingNumber(cell) {
			c.text[i] = ""
		}
		needsText = needsText || c.isStray(i) || isCode(cell)
	}
	if !needsText {
		c.text = nil
	}
	c.blank(missing)
}

// tidyText settles a column that stays text.
func (c *column) tidyText(ctx context.Context, fromCSV bool, order DateOrder) {
	blankMissing(c.text)
	isBoolean := true
	for i, cell := range untilDone(ctx, c.text) {
		if fromCSV {
			cell = unguard(cell)
		}
		c.text[i] = tidy(cell)
		isBoolean = isBoolean && (cell == "" || strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false"))
	}
	if !slices.ContainsFunc(c.text, func(cell string) bool { return cell != "" }) {
		c.numbers, c.text = slices.Repeat([]float64{math.NaN()}, len(c.text)), nil
		return
	}
	if isBoolean {
		for i, cell := range c.text {
			c.text[i] = strings.ToLower(cell)
		}
	}
	c.normalizeDates(ctx, order)
}

// unguard removes the apostrophe that keeps text from being taken for a formula.
func unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && startsLikeFormula(rest) {
		return rest
	}
	return cell
}
