package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Join returns the frame's rows, in their order, each with the columns of the row
// of other that has the same values in the named columns, or in all that the two
// share. A row that matches none gets missing values, and one that matches several
// is repeated; in a cell, Join says so. A missing key matches nothing. A column
// whose name is taken becomes name_2.
func (f *Frame) Join(other *Frame, names ...string) (*Frame, error) {
	return f.JoinContext(context.Background(), other, names...)
}

// JoinContext is [Frame.Join] under a context.
func (f *Frame) JoinContext(ctx context.Context, other *Frame, names ...string) (*Frame, error) {
	if f == nil || other == nil {
		return nil, errNil
	}
	if len(names) == 0 {
		theirs := other.positions()
		if names = slices.DeleteFunc(f.ColumnNames(), func(name string) bool { _, shared := theirs[name]; return !shared }); len(names) == 0 {
			return nil, errors.New("frame: the frames share no column to join on; Rename one")
		}
	}
	keys, err := f.find(names, anyColumn)
	if err != nil {
		return nil, err
	}
	theirKeys, err := other.find(names, anyColumn)
	if err != nil {
		return nil, fmt.Errorf("%w (in the frame given to Join)", err)
	}
	added, _ := other.Drop(names...) // they have been found
	for k := range keys {
		keys[k] = stack([]column.Column{keys[k], theirKeys[k]})
	}
	ours, theirs, err := match(partitionByAll(keys, nil), f.rows, other.complete(theirKeys), len(f.columns)+len(added.columns))
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	joined := f
	if ours != nil {
		joined = f.take(ours)
		progress.Say(ctx, locale.Sprintf("Some rows match several, so %d rows have become %d.", f.rows, len(ours)))
	}
	unmatched := 0
	for _, row := range theirs {
		if row < 0 {
			unmatched++
		}
	}
	if unmatched > 0 {
		progress.Say(ctx, locale.Sprintf("Rows that match nothing: %d. Their new columns are missing.", unmatched))
	}
	joined = joined.withColumns(slices.Concat(joined.columns, takeRows(added.columns, theirs)))
	for j := len(f.columns); j < len(joined.columns); j++ {
		joined.columns[j].NamesRows = false
	}
	column.MakeNamesDistinct(joined.columns)
	return joined, nil
}

// match pairs each of the first n rows of p with the candidates, counted from n,
// that are in its class, or with -1. ours is nil if no row is paired twice.
func match(p partition, n int, candidates []int, columns int) (ours, theirs []int, err error) {
	for i := range candidates {
		candidates[i] += n
	}
	sorted, starts := p.sort(candidates)
	rows := 0
	for _, class := range p.class[:n] {
		rows += max(1, starts[class+1]-starts[class])
	}
	if err := checkRoom(rows, columns+2, "the join", "join on columns that tell the other frame's rows apart"); err != nil {
		return nil, nil, err
	}
	theirs = make([]int, 0, rows)
	for row, class := range p.class[:n] {
		matches := sorted[starts[class]:starts[class+1]]
		if len(matches) == 0 {
			theirs = append(theirs, -1)
		}
		for _, candidate := range matches {
			theirs = append(theirs, candidate-n)
		}
		for rows > n && len(ours) < len(theirs) {
			ours = append(ours, row)
		}
	}
	return ours, theirs, nil
}

// Append returns the frame's rows followed by those of the others. Columns are
// matched by name, and are missing in the rows of a frame that lacks them.
func (f *Frame) Append(others ...*Frame) (*Frame, error) {
	frames := append([]*Frame{f}, others...)
	if slices.Contains(frames, nil) {
		return nil, errNil
	}
	// A name is matched as anywhere else, but only once from each frame.
	var parts [][]column.Column
	exact, folded, rows := make(map[string]int), make(map[string]int), 0
	for k, g := range frames {
		own := g.positions()
		for _, c := range g.columns {
			j, found := exact[c.Name]
			if !found {
				if j, found = folded[column.Fold(c.Name)]; found {
					_, taken := own[stackName(parts[j])]
					found = !taken && parts[j][k].Name == ""
				}
			}
			if !found {
				j, parts = len(parts), append(parts, make([]column.Column, len(frames)))
				exact[c.Name], folded[column.Fold(c.Name)] = j, j
			}
			parts[j][k] = c
		}
		rows += g.rows
	}
	if err := checkRoom(rows, len(parts), "appending", "append fewer rows or columns"); err != nil {
		return nil, err
	}
	columns := make([]column.Column, len(parts))
	eachColumn(len(parts), rows, func(j int) {
		for k, g := range frames {
			if parts[j][k].Name == "" {
				parts[j][k].Numbers = column.Missing(g.rows)
			}
		}
		columns[j] = stack(parts[j])
	})
	return newFrame(rows, columns), nil
}

func stackName(parts []column.Column) string { return cmp.Or(column.Names(parts)...) }

// stack puts columns end to end. Numbers beside text become text, unless that is
// all missing.
func stack(parts []column.Column) column.Column {
	stacked := column.Column{Name: stackName(parts), NamesRows: parts[0].NamesRows}
	isText := slices.ContainsFunc(parts, func(c column.Column) bool { return !c.IsNumeric() && !c.IsEmpty() }) ||
		!slices.ContainsFunc(parts, column.Column.IsNumeric)
	rows := 0
	for _, c := range parts {
		rows, stacked.Unordered = rows+c.Len(), cmp.Or(stacked.Unordered, c.Unordered)
	}
	if !isText {
		stacked.Numbers = memory.Make[float64](rows)[:0]
	}
	for k, c := range parts {
		if isText {
			parts[k] = c.AsText()
		} else {
			stacked.Numbers = append(stacked.Numbers, asNumbers(c).Numbers...)
		}
	}
	if !slices.ContainsFunc(parts, func(c column.Column) bool { return c.Text != nil }) {
		return stacked
	}
	stacked.Text = &column.Text{Codes: memory.Make[int32](rows), Values: []string{""}}
	codes := stacked.Text.Codes
	for _, c := range parts {
		if c.Text != nil {
			offset := int32(len(stacked.Text.Values))
			for row, code := range c.Text.Codes {
				codes[row] = code + offset
			}
			stacked.Text.Values = append(stacked.Text.Values, c.Text.Values...)
		}
		codes = codes[c.Len():]
	}
	return stacked
}
