package display

import (
	"encoding/hex"
	"errors"
	"fmt"
	"image/color"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/eigenbook/eigenbook/display/internal/chart"
)

// Colors sets the colours of the classes or series, in the legend's order and as
// [Figure.Legend] takes names. Each is a CSS name such as "teal", or a code such
// as "#1b9e77"; an empty one leaves that colour as it is. Spare colours are ignored.
func (f *Figure) Colors(colors ...string) *Figure {
	return f.changeEach("Colors", func(f *Figure) error {
		if f.chart.Legend.Scale != nil || len(f.chart.Legend.Entries) == 0 {
			return errors.New("this figure has no classes or series to colour; ColorRange sets a scale of values")
		}
		if len(colors) < len(f.classes) {
			return fmt.Errorf("%s for %s", count(len(colors), "colour"), count(len(f.classes), "class"))
		}
		replacements := map[chart.Style]chart.Style{}
		for i, text := range f.forEntries(colors) {
			c, err := parseColor(text)
			if text != "" && err != nil {
				return err
			}
			if entries := f.chart.Legend.Entries; text != "" && i < len(entries) {
				replacements[entries[i].Style] = entries[i].Style.In(c)
			}
		}
		f.chart.Restyle(replacements)
		return nil
	})
}

func parseColor(text string) (color.NRGBA, error) {
	name := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if named, ok := colornames.Map[name]; ok {
		return color.NRGBA(named), nil
	}
	if len(name) == len("#rgb") {
		name = string([]byte{name[0], name[1], name[1], name[2], name[2], name[3], name[3]})
	}
	digits, isCode := strings.CutPrefix(name, "#")
	if rgb, err := hex.DecodeString(digits); isCode && err == nil && len(rgb) == 3 {
		return color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 0xff}, nil
	}
	return color.NRGBA{}, fmt.Errorf(`%q is no colour: give a CSS name such as "teal", or a code such as "#1b9e77"`, text)
}
