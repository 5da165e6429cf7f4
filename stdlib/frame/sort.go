package frame

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Sort returns the rows in rising order of the first named column, then of the
// next. Missing values come last, and equal rows keep their order.
func (f *Frame) Sort(names ...string) (*Frame, error) {
	return f.SortContext(context.Background(), names...)
}

// SortContext is [Frame.Sort] under a context.
func (f *Frame) SortContext(ctx context.Context, names ...string) (*Frame, error) {
	return f.sort(ctx, names, 1)
}

// SortDescending is [Frame.Sort] in falling order. Missing values still come last.
func (f *Frame) SortDescending(names ...string) (*Frame, error) {
	return f.SortDescendingContext(context.Background(), names...)
}

// SortDescendingContext is [Frame.SortDescending] under a context.
func (f *Frame) SortDescendingContext(ctx context.Context, names ...string) (*Frame, error) {
	return f.sort(ctx, names, -1)
}

func (f *Frame) sort(ctx context.Context, names []string, direction int) (*Frame, error) {
	keys, err := f.find(names, anyColumn)
	if err != nil {
		return nil, err
	}
	for _, c := range keys {
		if c.unordered != "" {
			return nil, fmt.Errorf("frame: cannot sort: %s", c.unordered)
		}
		if err := f.checkStrays(c); err != nil {
			return nil, err
		}
	}
	rows := span(0, f.rows)
	comparisons := 0
	slices.SortFunc(rows, func(a, b int) int {
		if comparisons++; err == nil && comparisons%(1<<16) == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return 0 // rows that are all equal end the sort quickly
		}
		for k := range keys {
			if order := keys[k].compare(a, b, direction); order != 0 {
				return order
			}
		}
		return a - b
	})
	if err != nil {
		return nil, err
	}
	return f.take(rows), nil
}

func (c column) compare(a, b, direction int) int {
	switch missingA, missingB := c.isMissing(a), c.isMissing(b); {
	case missingA && missingB:
		return 0
	case missingA:
		return 1
	case missingB:
		return -1
	case !c.isNumeric():
		return direction * cmp.Compare(c.text[a], c.text[b])
	case c.numbers[a] == c.numbers[b] && c.text != nil && isCode(c.text[a]):
		// Long codes differ in digits that a float64 drops.
		return direction * cmp.Compare(c.text[a], c.text[b])
	}
	return direction * cmp.Compare(c.numbers[a], c.numbers[b])
}
