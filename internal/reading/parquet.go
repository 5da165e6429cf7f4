package reading

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// isParquet tells the format's mark from a CSV file whose first name is PAR1:
// binary data follows it.
func isParquet(file io.ReaderAt) bool {
	var start [5]byte
	_, _ = file.ReadAt(start[:], 0) // a shorter file leaves zeros
	return string(start[:4]) == "PAR1" && (start[4] < '\t' || start[4] > '\r' && start[4] < ' ')
}

const midnight = " 00:00:00"

func damagedParquet(cause any) error {
	return fmt.Errorf("the Parquet file is damaged or cut short (%v); copy or export it again", cause)
}

func readParquet(ctx context.Context, file *io.SectionReader, o Options) (*draft, error) {
	if o.SkipRows > 0 || o.SkipLines != nil {
		return nil, errors.New("a Parquet file has no lines to skip; use Filter or Tail on the frame")
	}
	var f *parquet.File
	err := guarded(damagedParquet, func() (err error) {
		if f, err = parquet.OpenFile(file, file.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(1<<16)); err != nil {
			return damagedParquet(err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	leaves := parquetLeaves(f.Root(), "")
	if err := checkParquetSize(f, len(leaves)); err != nil {
		return nil, err
	}
	d, width := &draft{records: true, Table: Table{Rows: int(f.NumRows())}}, new(atomic.Int64)
	errs, count := make([]error, len(leaves)), progress.Counter(progress.Span(ctx, "reading", 0, 100), len(leaves))
	err = parallel.For(ctx, len(leaves), 1, func(j, _ int) {
		leaves[j].rows, leaves[j].width = d.Rows, width
		errs[j] = guarded(damagedParquet, func() error { return leaves[j].read(ctx) })
		count()
	})
	if err := cmp.Or(err, cmp.Or(errs...)); err != nil {
		return nil, err
	}
	numeric, isOwn := f.Lookup(NumericColumnsKey)
	spelled := setOf(strings.Fields(numeric)...)
	for j, leaf := range leaves {
		for i, b := range leaf.builders {
			name := leaf.name
			if leaf.MaxRepetitionLevel() > 0 {
				name = elementName(name, i)
			} else if name == "__index_level_0__" && !isOwn { // pandas' row names
				name = ""
			}
			c := b.Column(name, d.Rows)
			// pandas stores plain dates as timestamps.
			if leaf.hasTimestamps && c.Text != nil && all(c.Text.Values, func(v string) bool { return v == "" || strings.HasSuffix(v, midnight) }) {
				c.Text = c.Text.Map(func(v string) string { return strings.TrimSuffix(v, midnight) })
			}
			d.Columns, d.literal = append(d.Columns, c), append(d.literal, !leaf.hasCodes && !spelled[strconv.Itoa(j)])
		}
	}
	// pandas stores its index last, but shows it first.
	if last := len(d.Columns) - 1; last < 0 {
		return nil, errEmpty
	} else if d.Columns[last].Name == "" {
		d.Columns, d.literal = slices.Concat(d.Columns[last:], d.Columns[:last]), slices.Concat(d.literal[last:], d.literal[:last])
	}
	return d, nil
}

// checkParquetSize refuses a file by what it declares, before any is decoded.
func checkParquetSize(f *parquet.File, columns int) error {
	var bytes, values float64
	for _, group := range f.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			bytes, values = bytes+float64(chunk.MetaData.TotalUncompressedSize), values+float64(chunk.MetaData.NumValues)
		}
	}
	switch {
	case f.NumRows() < 0:
		return damagedParquet("its count of rows is negative")
	case bytes > maxBytes:
		return tooLarge(maxBytes)
	}
	return cmp.Or(checkSize(int(f.NumRows()), columns), checkSize(int(min(values, 2*maxCells)), 1), checkMemory(2*bytes))
}

// parquetLeaf is a column of the file. One of lists gives a column for each element.
type parquetLeaf struct {
	*parquet.Column
	name     string
	rows     int
	width    *atomic.Int64 // of the whole table, so far
	builders []*column.Builder

	hasCodes      bool // whole numbers too long for a float64
	hasTimestamps bool

	// The last value's place.
	row, element int
	// The last dictionary, decoded.
	dictionary parquet.Dictionary
	entries    decoded
}

func parquetLeaves(group *parquet.Column, name string) (leaves []*parquetLeaf) {
	for _, c := range group.Columns() {
		inner := fieldName(name, c.Name())
		// A list wraps its elements in two levels whose names say nothing.
		if name != "" && len(group.Columns()) == 1 && (c.Repeated() || group.Repeated()) {
			inner = name
		}
		if c.Leaf() {
			leaves = append(leaves, &parquetLeaf{Column: c, name: inner, row: -1})
		} else {
			leaves = append(leaves, parquetLeaves(c, inner)...)
		}
	}
	return leaves
}

func (l *parquetLeaf) read(ctx context.Context) error {
	if err := l.widen(); err != nil {
		return err
	}
	if !l.holdsNumbers() && l.MaxRepetitionLevel() == 0 {
		l.builders[0].Codes = make([]int32, 0, l.rows)
	}
	pages := l.Pages()
	defer func() { _ = pages.Close() }()
	for ctx.Err() == nil {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) && l.row == l.rows-1 {
			break
		} else if err != nil {
			return damagedParquet(err)
		}
		err = l.store(page)
		if parquet.Release(page); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// widen adds a column, if the table has room for it.
func (l *parquetLeaf) widen() error {
	// Memory is judged for this column alone, as the others have theirs.
	if width := int(l.width.Add(1)); width > maxColumns || float64(width)*float64(l.rows) > maxCells {
		return checkSize(l.rows, width)
	}
	if err := checkMemory(8 * float64(l.rows)); err != nil {
		return err
	}
	b := new(column.Builder)
	if l.builders = append(l.builders, b); l.holdsNumbers() {
		b.Numbers = memory.Make[float64](l.rows)[:0]
	}
	return nil
}

// store puts a page's values in their rows.
func (l *parquetLeaf) store(page parquet.Page) error {
	values, indexes := l.decodePage(page)
	definitions, repetitions, present := page.DefinitionLevels(), page.RepetitionLevels(), byte(l.MaxDefinitionLevel())
	n, next, inList := int(page.NumValues()), 0, l.MaxRepetitionLevel() > 0
	if first := l.builders[0]; !inList && indexes == nil && values.text == nil && len(values.numbers) == n && len(first.Numbers) == l.row+1 && l.row+n < l.rows {
		first.Numbers, l.row = append(first.Numbers, values.numbers...), l.row+n
		return nil
	}
	for i := range n {
		if inList && repetitions[i] > 0 {
			l.element++
		} else if l.row, l.element = l.row+1, 0; l.row == l.rows {
			return damagedParquet("a column has too many rows")
		}
		if l.element == len(l.builders) {
			if err := l.widen(); err != nil {
				return err
			}
		}
		if present > 0 && definitions[i] != present {
			continue
		}
		at := next
		if next++; indexes != nil {
			at = int(indexes[at])
		}
		switch b := l.builders[l.element]; {
		case values.text == nil || values.numbers != nil && values.text[at] == "":
			b.SetNumber(l.row, values.numbers[at])
		case indexes == nil || inList:
			b.SetText(l.row, values.text[at])
		default:
			if values.codes[at] == 0 {
				values.codes[at] = b.Code(values.text[at])
			}
			b.SetCode(l.row, values.codes[at])
		}
	}
	return nil
}

// decodePage returns a page's values, or its dictionary's and their indexes.
func (l *parquetLeaf) decodePage(page parquet.Page) (values decoded, indexes []int32) {
	dictionary := page.Dictionary()
	if dictionary == nil {
		return l.decode(page), nil
	}
	if dictionary != l.dictionary {
		l.dictionary, l.entries = dictionary, l.decode(dictionary.Page())
		l.entries.codes = make([]int32, len(l.entries.text))
	}
	data := page.Data()
	return l.entries, data.Int32()
}
