package frame

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
)

// Sort returns the rows in rising order of the first named column, then of the
// next. Missing values come last, and equal rows keep their order.
func (f *Frame) Sort(names ...string) (*Frame, error) {
	return f.SortContext(context.Background(), names...)
}

// SortContext is [Frame.Sort] under a context.
func (f *Frame) SortContext(ctx context.Context, names ...string) (*Frame, error) {
	return f.sort(ctx, names, false)
}

// SortDescending is [Frame.Sort] in falling order. Missing values still come last.
func (f *Frame) SortDescending(names ...string) (*Frame, error) {
	return f.SortDescendingContext(context.Background(), names...)
}

// SortDescendingContext is [Frame.SortDescending] under a context.
func (f *Frame) SortDescendingContext(ctx context.Context, names ...string) (*Frame, error) {
	return f.sort(ctx, names, true)
}

func (f *Frame) sort(ctx context.Context, names []string, descending bool) (*Frame, error) {
	keys, err := f.find(names, anyColumn)
	if err != nil {
		return nil, err
	}
	for _, c := range keys {
		if err := f.checkOrder(c); err != nil {
			return nil, err
		}
	}
	rows := column.Span(0, f.rows)
	// Each pass keeps the order of equal rows, so the first key is sorted last.
	for _, c := range slices.Backward(keys) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p := partitionBy(c, strings.Compare)
		if descending {
			p.reverse()
		}
		rows, _ = p.sort(rows)
	}
	return f.take(rows), nil
}

func (f *Frame) checkOrder(c column.Column) error {
	if c.Unordered != "" {
		return fmt.Errorf("frame: cannot put in order: %s", c.Unordered)
	}
	return f.checkStrays(c)
}

// Rank returns the frame with each value in the named columns, or in every
// numeric column, replaced by its rank, from 1 for the least. Equal values share
// the mean of their ranks, and missing ones stay missing.
func (f *Frame) Rank(names ...string) (*Frame, error) { return f.rank(names, false) }

// RankDescending is [Frame.Rank] with 1 for the greatest.
func (f *Frame) RankDescending(names ...string) (*Frame, error) { return f.rank(names, true) }

func (f *Frame) rank(names []string, descending bool) (*Frame, error) {
	return f.change(names, column.Column.IsNumeric, func(c column.Column) (column.Column, error) {
		p := partitionBy(c, strings.Compare)
		if descending {
			p.reverse()
		}
		ranks, before := column.Missing(len(p.first)), 0
		for class, size := range p.sizes()[:p.present] {
			ranks[class], before = float64(before)+float64(size+1)/2, before+size
		}
		return column.Column{Name: c.Name, Numbers: column.Take(ranks, p.class, 0)}, f.checkOrder(c)
	})
}
