package column

import (
	"math"
	"slices"
	"strings"
)

// Text is a column's text as an index into a list of values. Most columns
// repeat a few values, so rules, sorting and grouping look at each just once.
type Text struct {
	Codes []int32
	// Values starts with "", which means missing. It may hold a value twice,
	// and values that no row uses.
	Values []string
}

// NewText returns the text of the given cells.
func NewText(cells []string) *Text {
	var b Builder
	for row, cell := range cells {
		b.SetText(row, cell)
	}
	return b.Text(len(cells))
}

// At returns a row's text. A nil Text is empty throughout.
func (t *Text) At(row int) string {
	if t == nil {
		return ""
	}
	return t.Values[t.Codes[row]]
}

// Strings returns each row's text.
func (t *Text) Strings() []string { return Spread(t, t.Values) }

// Spread returns, for each row, what perValue holds for the row's value.
func Spread[T any](t *Text, perValue []T) []T {
	var unused T
	return Take(perValue, t.Codes, unused)
}

// Map returns the text with each value that is not empty passed through edit.
// If that changes none, it returns t itself.
func (t *Text) Map(edit func(string) string) *Text {
	edited := t
	for code, value := range t.Values {
		if value == "" {
			continue
		}
		if changed := edit(value); changed != value {
			if edited == t {
				edited = &Text{Codes: t.Codes, Values: slices.Clone(t.Values)}
			}
			edited.Values[code] = changed
		}
	}
	return edited
}

// Counts returns how many rows use each value.
func (t *Text) Counts() []int32 {
	counts := make([]int32, len(t.Values))
	for _, code := range t.Codes {
		counts[code]++
	}
	return counts
}

// Compact returns the text without the values that no row uses.
func (t *Text) Compact() *Text {
	values, renumbered := []string{""}, t.Counts()
	renumbered[0] = 0
	for code, count := range renumbered {
		if count > 0 {
			renumbered[code], values = int32(len(values)), append(values, t.Values[code])
		}
	}
	if len(values) == len(t.Values) {
		return t
	}
	return &Text{Codes: Spread(t, renumbered), Values: values}
}

// Builder makes a column from cells that are set in rising order of row. Rows
// that are passed over are missing. It must not be copied once used.
type Builder struct {
	Numbers []float64
	Codes   []int32

	values  []string
	index   index
	unique  bool // values hardly repeat, so looking them up would cost more than it saves
	lookups int
	arena   strings.Builder // spares each value an allocation of its own
}

// SetNumber puts a number in a row.
func (b *Builder) SetNumber(row int, v float64) {
	b.Numbers = append(pad(double(b.Numbers), row, math.NaN()), v)
}

// SetText puts text in a row.
func (b *Builder) SetText(row int, text string) { b.SetCode(row, b.Code(text)) }

// SetCode puts in a row the text that has the given code.
func (b *Builder) SetCode(row int, code int32) { b.Codes = append(pad(double(b.Codes), row, 0), code) }

// double makes room in a list that is full. Append would copy a long one five times over.
func double[T any](values []T) []T {
	if len(values) == cap(values) {
		return slices.Grow(values, len(values))
	}
	return values
}

func pad[T any](values []T, rows int, none T) []T {
	for len(values) < rows {
		values = append(values, none)
	}
	return values
}

// Known returns the code of a value that was added, and otherwise 0, as for
// empty text. It changes nothing, so many goroutines may call it.
func (b *Builder) Known(text []byte) int32 { return b.index.find(text) }

// Code returns the code of a value, adding it if it is new.
func (b *Builder) Code(text string) int32 {
	b.lookups++
	if code := b.index.find([]byte(text)); code != 0 || text == "" {
		return code
	}
	return b.add(text)
}

// CodeOfBytes is Code for text that the caller will overwrite.
func (b *Builder) CodeOfBytes(text []byte) int32 {
	b.lookups++
	if code := b.index.find(text); code != 0 || len(text) == 0 {
		return code
	}
	if room := b.arena.Cap(); room-b.arena.Len() < len(text) {
		b.arena.Reset()
		b.arena.Grow(max(len(text), min(2*room, 1<<16)))
	}
	b.arena.Write(text)
	return b.add(b.arena.String()[b.arena.Len()-len(text):])
}

func (b *Builder) add(text string) int32 {
	if b.values == nil {
		b.values = []string{""}
	}
	code := int32(len(b.values))
	b.values = append(double(b.values), text)
	if code == 1<<15 && max(b.lookups, len(b.Codes)) < 1<<15+1<<11 {
		b.index, b.unique = index{}, true
	}
	if !b.unique {
		b.index.add(text, code)
	}
	return code
}

// Text returns the text of so many rows.
func (b *Builder) Text(rows int) *Text {
	return &Text{Codes: pad(b.Codes, rows, 0), Values: pad(b.values, 1, "")}
}

// Column returns a column of so many rows. It is numeric unless only text was set.
func (b *Builder) Column(name string, rows int) Column {
	c := Column{Name: name}
	if b.Codes != nil {
		c.Text = b.Text(rows)
	}
	if b.Numbers != nil {
		c.Numbers = pad(b.Numbers, rows, math.NaN())
	} else if c.Text == nil {
		c.Numbers = Missing(rows)
	}
	return c
}
