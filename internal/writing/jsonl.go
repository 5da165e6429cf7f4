package writing

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/eigenbook/eigenbook/internal/column"
)

// writeJSON writes an object for each row, with null for a missing value.
func (t table) writeJSON(ctx context.Context, w io.Writer) error {
	if t.rows() == 0 {
		return errors.New("JSON Lines cannot hold the names of a table with no rows; write a .csv file instead")
	}
	keys := make([]string, len(t))
	for j, c := range t {
		keys[j] = jsonString(c.Name) + ":"
	}
	spelled := t.spellings(func(c column.Column, value string) string {
		switch {
		case value == "":
			return "null"
		case c.IsNumeric() && column.IsCode(value):
			// The needless escape tells package reading that 007 is a number, and others nothing.
			return fmt.Sprintf(`"\u%04x%s"`, value[0], value[1:])
		}
		return jsonString(value)
	})
	for j, c := range t {
		if !c.IsNumeric() && c.IsEmpty() { // nulls alone would be numbers
			for code := range spelled[j] {
				spelled[j][code] = `""`
			}
		}
	}
	return t.writeRows(ctx, w, func(text []byte, row int) []byte {
		text = append(text, '{')
		for j := range t {
			c := &t[j]
			switch text = append(text, keys[j]...); {
			case c.Text != nil && (c.Numbers == nil || !c.HasNumber(row)):
				text = append(text, spelled[j][c.Text.Codes[row]]...)
			case math.IsNaN(c.Numbers[row]):
				text = append(text, "null"...)
			case math.IsInf(c.Numbers[row], 0): // JSON has no word for it
				text = fmt.Appendf(text, "%.0fe999", math.Copysign(1, c.Numbers[row]))
			default:
				text = column.AppendNumber(text, c.Numbers[row])
			}
			text = append(text, ',')
		}
		return append(text[:len(text)-1], '}', '\n')
	})
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}
