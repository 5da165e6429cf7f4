package writing

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/internal/reading"
)

// orderedGroup keeps the columns in their order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

type namedNode struct {
	parquet.Node
	name string
}

func (n namedNode) Name() string { return n.name }

// Value is for rows given as Go values, which these never are.
func (n namedNode) Value(reflect.Value) reflect.Value { return reflect.Value{} }

// writeParquet writes numbers as doubles and text as strings, with null for a
// missing value. A numeric column with codes or words in it is strings too.
func (t table) writeParquet(ctx context.Context, w io.Writer) error {
	group, spelled, isText := orderedGroup{Group: parquet.Group{}}, "", make([]bool, len(t))
	for j, c := range t {
		for row := 0; c.Text != nil && c.IsNumeric() && row < c.Len() && !isText[j]; row++ {
			isText[j] = !c.HasNumber(row) && !c.IsMissing(row)
		}
		if isText[j] && c.IsNumeric() {
			spelled += fmt.Sprint(j, " ")
		}
		node := parquet.Leaf(parquet.DoubleType)
		if isText[j] = isText[j] || !c.IsNumeric(); isText[j] {
			node = parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
		}
		group.Group[c.Name] = parquet.Optional(node)
		group.fields = append(group.fields, namedNode{group.Group[c.Name], c.Name})
	}
	writer := parquet.NewGenericWriter[any](w, parquet.NewSchema("schema", group), parquet.Compression(&parquet.Snappy), parquet.KeyValueMetadata(reading.NumericColumnsKey, spelled))
	const groupCells, batchRows = 1 << 24, 1 << 12
	groupRows := batchRows * max(1, groupCells/batchRows/len(t))
	// Each column of text has a value for each of its codes.
	t, spellings := slices.Clone(t), make([][]parquet.Value, len(t))
	for j, c := range t {
		if isText[j] {
			t[j] = c.AsText()
			for _, text := range t[j].Text.Values {
				value := parquet.NullValue().Level(0, 0, j)
				if text != "" {
					value = parquet.ByteArrayValue([]byte(text)).Level(0, 1, j)
				}
				spellings[j] = append(spellings[j], value)
			}
		}
	}
	scratch, failures := make([][]parquet.Value, parallel.Workers()), make([]error, len(t))
	for lo := 0; lo < t.rows(); lo += batchRows {
		hi := min(lo+batchRows, t.rows())
		err := parallel.ForWorker(ctx, len(t), 1, func(worker, j, _ int) {
			c, values := &t[j], scratch[worker][:0]
			for row := lo; row < hi; row++ {
				switch {
				case isText[j]:
					values = append(values, spellings[j][c.Text.Codes[row]])
				case !math.IsNaN(c.Numbers[row]):
					values = append(values, parquet.DoubleValue(c.Numbers[row]).Level(0, 1, j))
				default:
					values = append(values, parquet.NullValue().Level(0, 0, j))
				}
			}
			scratch[worker] = values
			_, failures[j] = writer.ColumnWriters()[j].WriteRowValues(values)
		})
		if err := cmp.Or(err, cmp.Or(failures...)); err != nil {
			return err
		}
		if hi%groupRows == 0 {
			if err := writer.Flush(); err != nil {
				return err
			}
		}
		if err := progress.Report(ctx, "writing", hi, t.rows()); err != nil {
			return err
		}
	}
	return writer.Close()
}
