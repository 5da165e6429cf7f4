package reading

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/eigenbook/eigenbook/internal/column"
)

// sheet holds the cells of a worksheet that are not empty.
type sheet struct {
	name     string
	cells    []cell
	merged   []mergedRange
	from1904 bool
	exact    bool // package writing made it, and no program has saved it since

	rows, width, textBytes int
}

type cell struct {
	line   int32 // from 1
	column int16 // from 0
	kind   cellKind
	number float64
	text   string
}

type cellKind uint8

const (
	textCell cellKind = iota
	numberCell
	dateCell
	spelledCell // in an exact sheet, text that belongs to a numeric column
)

// mergedRange is the first column of a range of merged cells.
type mergedRange struct{ column, top, bottom int }

// uncalculated stands for a formula that has no result.
const uncalculated = "#UNCALCULATED"

func (c cell) String() string {
	if c.kind == numberCell {
		return column.Format(c.number)
	}
	return c.text
}

// numberAt returns the cell for a stored number in a format.
func (s *sheet) numberAt(v float64, format numberFormat) cell {
	if format == showsNumber || v < 0 {
		return cell{kind: numberCell, number: v}
	}
	return cell{kind: dateCell, text: SerialDate(v, s.from1904, format == showsClock)}
}

func booleanCell(v bool) cell { return cell{text: strconv.FormatBool(v)} }

// add stores a cell on a line, counted from 1, and in a column, counted from 0.
func (s *sheet) add(line, j int, c cell) error {
	if line < 1 || line > maxCells || j < 0 || j >= excelize.MaxColumns {
		return damagedWorkbook("a cell lies outside its sheet")
	}
	if s.textBytes += len(c.text); s.textBytes > maxBytes {
		return tooLarge(maxBytes)
	}
	if len(s.cells) == cap(s.cells) {
		const cellBytes = 32
		if err := checkMemory(3 * cellBytes * float64(len(s.cells))); err != nil {
			return err
		}
	}
	if c.kind == numberCell || s.exact || trim(c.text) != "" {
		c.line, c.column = int32(line), int16(j)
		s.cells = append(s.cells, c)
	}
	return nil
}

func readSheet(ctx context.Context, t tab, o Options) (*sheet, error) {
	s := &sheet{name: t.name}
	if err := t.read(ctx, s); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("sheet %q: %w", t.name, err))
	}
	byPlace := func(a, b cell) int { return cmp.Or(int(a.line-b.line), int(a.column-b.column)) }
	if !slices.IsSortedFunc(s.cells, byPlace) {
		slices.SortStableFunc(s.cells, byPlace)
	}
	s.cells = slices.CompactFunc(s.cells, func(a, b cell) bool { return byPlace(a, b) == 0 })
	s.cells = slices.DeleteFunc(s.cells, func(c cell) bool { return o.skips(int(c.line)) })
	for row := range s.eachRow() {
		s.rows, s.width = s.rows+1, max(s.width, int(row[len(row)-1].column)+1)
	}
	return s, checkSize(s.rows, s.width)
}

func (s *sheet) eachRow() iter.Seq[[]cell] {
	return func(yield func([]cell) bool) {
		for lo, hi := 0, 0; lo < len(s.cells); lo = hi {
			for hi < len(s.cells) && s.cells[hi].line == s.cells[lo].line {
				hi++
			}
			if !yield(s.cells[lo:hi]) {
				return
			}
		}
	}
}

// sample returns the first rows.
func (s *sheet) sample() (records []record) {
	for row := range s.eachRow() {
		r := record{line: int(row[0].line), fields: make([]string, s.width)}
		for _, c := range row {
			if r.fields[c.column] = c.String(); !s.exact {
				r.fields[c.column] = trim(r.fields[c.column])
			}
			if c.kind == numberCell || c.kind == dateCell {
				r.stored++
			}
		}
		if records = append(records, r); len(records) == sampleRows {
			break
		}
	}
	return records
}

// hasTableOfNumbers tells data from a cover sheet, whose numbers are few and
// stand beside their labels.
func (s *sheet) hasTableOfNumbers() bool {
	rows, cells, sample := 0, 0, s.sample()
	for _, r := range sample {
		if numbers := count(r.fields, isNumber); numbers > 0 {
			rows, cells = rows+1, cells+numbers
		}
	}
	return rows >= 2 && (cells >= 2*rows || 3*rows >= 2*len(sample) || rows >= 10)
}

func (s *sheet) draft(o Options) (*draft, error) {
	if at := slices.IndexFunc(s.cells, func(c cell) bool { return c.text == uncalculated }); at >= 0 && !s.exact && !slices.Contains(o.Missing, uncalculated) {
		name, _ := excelize.CoordinatesToCellName(int(s.cells[at].column)+1, int(s.cells[at].line))
		return nil, fmt.Errorf("cell %s has a formula that was never calculated; recalculate and save the workbook in a spreadsheet, or set Missing: []string{%q} to read such cells as missing", name, uncalculated)
	}
	l, err := s.layout(o)
	if err != nil {
		return nil, err
	}
	d, builders := l.draft(), make([]column.Builder, s.width)
	d.records, d.literal, d.Lines = s.exact, slices.Repeat([]bool{s.exact}, s.width), []int32{}
	s.cells = slices.DeleteFunc(s.cells, func(c cell) bool { return int(c.line) < l.firstLine })
	for row := range s.eachRow() {
		d.Lines = append(d.Lines, row[0].line)
	}
	d.Rows = len(d.Lines)
	row := 0
	for _, c := range s.cells {
		if c.line != d.Lines[row] {
			row++
		}
		switch b := &builders[c.column]; {
		case c.kind == numberCell:
			b.SetNumber(row, c.number)
		case c.kind == spelledCell && c.text == BlankRowMark:
		default:
			b.SetText(row, c.text)
			d.literal[c.column] = d.literal[c.column] && c.kind != spelledCell
		}
	}
	for j, name := range l.names {
		d.Columns = append(d.Columns, builders[j].Column(name, d.Rows))
	}
	s.fillMerged(d)
	return d, nil
}

func (s *sheet) layout(o Options) (layout, error) {
	sample := s.sample()
	if s.exact && !o.NoHeader && len(sample) > 0 {
		return exactLayout(sample, false), nil
	}
	return findLayout(sample, "", o)
}

// fillMerged repeats a value that is merged down a column, such as a group's
// name, in each of its rows.
func (s *sheet) fillMerged(d *draft) {
	filled := 0 // bounds the work if ranges overlap, which no spreadsheet allows
	for _, m := range s.merged {
		top, found := slices.BinarySearch(d.Lines, int32(m.top))
		if !found || m.column < 0 || m.column >= len(d.Columns) {
			continue
		}
		c := d.Columns[m.column]
		for row := top + 1; row < d.Rows && int(d.Lines[row]) <= m.bottom && filled < d.Rows*s.width; row++ {
			if filled++; c.Numbers != nil {
				c.Numbers[row] = c.Numbers[top]
			}
			if c.Text != nil {
				c.Text.Codes[row] = c.Text.Codes[top]
			}
		}
	}
}
