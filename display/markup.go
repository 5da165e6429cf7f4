package display

import (
	"context"
	"strings"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// Markup is source text that the notebook renders.
type Markup struct{ mime, source string }

// Markdown returns text to be shown as Markdown, with formulas between $ signs.
func Markdown(source string) Markup { return Markup{mimeMarkdown, source} }

// HTML returns markup to be shown as it is. Pass text that you did not write
// through html.EscapeString first.
func HTML(source string) Markup { return Markup{mimeHTML, source} }

// LaTeX returns a formula to be typeset. The $ signs around it are optional.
func LaTeX(source string) Markup { return Markup{mimeLaTeX, delimitMath(source)} }

// SVG returns a picture given by its SVG source.
func SVG(source string) Markup { return Markup{mimeSVG, source} }

// String returns the source text.
func (m Markup) String() string { return m.source }

func (m Markup) bundle(context.Context) (lang.Bundle, error) {
	bundle := lang.Bundle{textForm(mimeText, m.source)}
	if m.mime != "" {
		bundle = append(bundle, textForm(m.mime, m.source))
	}
	return bundle, nil
}

// delimitMath marks a bare formula as mathematics: notebooks show it as plain
// text otherwise.
func delimitMath(source string) string {
	unescaped := strings.NewReplacer(`\\`, "", `\$`, "").Replace(source)
	for _, delimiter := range []string{"$", `\[`, `\(`} {
		if strings.Contains(unescaped, delimiter) {
			return source
		}
	}
	return "$$" + source + "$$"
}
