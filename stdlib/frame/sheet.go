package frame

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheet holds the rows of a worksheet that are not empty.
type sheet struct {
	name    string
	records []record
	kinds   cellKinds
	width   int
	cells   int // that are filled
}

func readSheet(ctx context.Context, book *excelize.File, name string, o Options) (*sheet, error) {
	kinds, err := scanCellKinds(ctx, book, name)
	if err != nil {
		return nil, err
	}
	s := &sheet{name: name, kinds: kinds}
	if len(kinds.rows) == 0 {
		return s, nil
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	rows, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	for line := 1; rows.Next(); line++ {
		fields, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for j, raw := range fields {
			fields[j] = cellText(trim(raw), kinds.at(line, j), properties.Date1904 != nil && *properties.Date1904)
		}
		if r := (record{line: line, fields: fields}); line > o.SkipRows && r.filled() > 0 {
			s.records, s.width, s.cells = append(s.records, r), max(s.width, r.extent()), s.cells+r.filled()
		}
		if err := checkSize(len(s.records), s.width, 48*s.width); err != nil {
			return nil, err
		}
	}
	for i := range s.records {
		r := &s.records[i]
		r.fields = append(r.fields, make([]string, max(0, s.width-len(r.fields)))...)[:s.width]
	}
	return s, rows.Close()
}

// cellText spells a stored value as a CSV file would.
func cellText(raw string, kind cellKind, from1904 bool) string {
	if kind == textCell {
		return raw
	}
	v, err := strconv.ParseFloat(raw, 64)
	switch {
	case err != nil:
		return raw
	case kind == booleanCell:
		return strconv.FormatBool(v != 0)
	case kind == dateCell:
		return serialDate(v, from1904)
	}
	return formatNumber(v)
}

// hasTableOfNumbers tells data from a cover sheet, whose numbers are few and
// stand beside their labels.
func (s *sheet) hasTableOfNumbers() bool {
	rows, cells := 0, 0
	for _, r := range s.records[:min(len(s.records), sampleRows)] {
		if numbers := len(slices.DeleteFunc(slices.Clone(r.fields), func(cell string) bool { return !isNumber(cell) })); numbers > 0 {
			rows, cells = rows+1, cells+numbers
		}
	}
	return rows >= 2 && (cells >= 2*rows || 3*rows >= 2*min(len(s.records), sampleRows) || rows >= 10)
}

func (s *sheet) table(ctx context.Context, o Options) (*table, error) {
	mark := s.settleDecimalMark(ctx, o.Decimal)
	l, err := findLayout(s.records[:min(len(s.records), sampleRows)], "", o)
	if err != nil {
		return nil, err
	}
	data := slices.DeleteFunc(s.records, func(r record) bool { return r.line < l.firstLine })
	s.fillMerged(data)
	t := &table{unnamed: l.unnamed, notes: l.notes, mark: mark, lines: make([]int32, len(data))}
	for i, r := range data {
		t.lines[i] = int32(r.line)
	}
	for j, name := range l.names {
		t.columns = append(t.columns, column{name: name, text: columnOf(data, j)})
	}
	if s.kinds.uncalculated != "" {
		t.note("Cell %s has a formula with no saved result, so it counts as missing; open and save the workbook in a spreadsheet to calculate it.", s.kinds.uncalculated)
	}
	return t, nil
}

// settleDecimalMark handles numbers typed as text with a decimal comma: the
// stored numbers, which must not be misread along with them, get one too.
func (s *sheet) settleDecimalMark(ctx context.Context, given string) string {
	each := func(kind cellKind, visit func(cell *string)) {
		for _, r := range s.records {
			for j := range r.fields {
				if r.fields[j] != "" && s.kinds.at(r.line, j) == kind {
					visit(&r.fields[j])
				}
			}
		}
	}
	if given == "" {
		var typed []string
		each(textCell, func(cell *string) { typed = append(typed, *cell) })
		if count := survey(ctx, typed); count.commaOnly > count.pointOnly {
			given = ","
		}
	}
	if given == "," {
		each(numberCell, func(cell *string) { *cell = strings.Replace(*cell, ".", ",", 1) })
	}
	return given
}

// fillMerged repeats a value that is merged down a column, such as a group's
// name, in each of its rows.
func (s *sheet) fillMerged(data []record) {
	filled := 0 // bounds the work if ranges overlap, which no spreadsheet allows
	for _, m := range s.kinds.merged {
		i, found := slices.BinarySearchFunc(data, m.top, func(r record, line int) int { return r.line - line })
		if !found || m.column >= s.width {
			continue
		}
		for below := i + 1; below < len(data) && data[below].line <= m.bottom && filled < len(data)*s.width; below++ {
			data[below].fields[m.column] = data[i].fields[m.column]
			filled++
		}
	}
}
