package chart

import (
	"strings"
	"unicode/utf8"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/typeset"
)

// Font sizes.
const (
	titleSize vg.Length = 12
	labelSize vg.Length = 10
	smallSize vg.Length = 9
)

// middle centres a line's digits and capitals on its anchor.
const middle text.YAlignment = -0.4

// textStyle anchors text at the middle of its left edge.
func textStyle(size vg.Length) text.Style {
	return text.Style{Color: ink, Font: font.From(typeset.Sans, size), YAlign: middle, Handler: typeset.Handler{}}
}

func aligned(style text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	style.XAlign, style.YAlign = x, y
	return style
}

// fitting returns the length in bytes of the longest start of line that fits the width.
func fitting(style text.Style, line string, width vg.Length) int {
	for i, char := range line {
		advance, _, _ := style.Handler.Box(string(char), style.Font)
		if width -= advance; width < 0 {
			return i
		}
	}
	return len(line)
}

// shorten ends each line that is wider than width with an ellipsis.
func shorten(style text.Style, s string, width vg.Length) string {
	if _, ours := style.Handler.(typeset.Handler); !ours {
		return s // markup, perhaps, which cannot be cut
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		if fitting(style, line, width) < len(line) {
			lines[i] = line[:fitting(style, line, width-style.Font.Size)] + "…"
		}
	}
	return strings.Join(lines, "\n")
}

// oneLine shortens a name from the user's data to a single line.
func oneLine(style text.Style, name string, width vg.Length) string {
	return shorten(style, strings.ReplaceAll(name, "\n", " "), width)
}

// wrap breaks text into at most so many lines, and reports whether all of it fits.
func wrap(style text.Style, s string, width vg.Length, most int) (wrapped string, whole bool) {
	var lines []string
	for s != "" && len(lines) < most-1 {
		line, rest, _ := strings.Cut(s, "\n")
		if end := fitting(style, line, width); end < len(line) {
			if last := strings.LastIndexFunc(line[:end], endsWord); last >= 0 && line[end] != ' ' {
				_, size := utf8.DecodeRuneInString(line[last:])
				end = last + size
			}
			line, rest = strings.TrimRight(line[:end], " "), strings.TrimLeft(s[end:], " ")
		}
		lines, s = append(lines, line), rest
	}
	if s != "" {
		lines = append(lines, oneLine(style, s, width))
	}
	return strings.Join(lines, "\n"), fitting(style, s, width) == len(s)
}

func widestWord(style text.Style, s string) (width vg.Length) {
	for word := range strings.FieldsFuncSeq(s, endsWord) {
		width = max(width, style.Width(word))
	}
	return width
}

// caption is a title or a note, broken into lines.
type caption struct {
	style text.Style
	text  string
}

func newCaption(style text.Style, s string, width vg.Length) caption {
	const maxLines = 4
	style = aligned(style, draw.XCenter, draw.YTop)
	if _, ours := style.Handler.(typeset.Handler); !ours {
		return caption{style, s}
	}
	s, _ = wrap(style, s, width, maxLines)
	return caption{style, s}
}

// room is the caption's height with the gap beside it.
func (t caption) room() vg.Length {
	if t.text == "" {
		return 0
	}
	return t.style.Height(t.text) + titleGap
}

// draw centres the caption on x, as far as the canvas allows.
func (t caption) draw(c draw.Canvas, x, top vg.Length) {
	if t.text != "" {
		half := t.style.Width(t.text) / 2
		x = max(min(x, c.Max.X-half), c.Min.X+half)
		c.FillText(t.style, vg.Point{X: x, Y: top + t.style.FontExtents().Descent/2}, t.text)
	}
}
