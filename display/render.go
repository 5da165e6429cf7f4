package display

import (
	"context"
	"fmt"
	"image"
	"reflect"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/eigenbook/eigenbook/display/internal/abridge"
	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Tabler is a result that is shown as tables.
type Tabler interface{ Tables() []labeled.Table }

// HTMLer is a value that is shown as HTML. The markup is used as it is.
type HTMLer interface{ HTML() string }

// Markdowner is a value that is shown as Markdown.
type Markdowner interface{ Markdown() string }

// LaTeXer is a value that is shown as a formula.
type LaTeXer interface{ LaTeX() string }

// SVGer is a value that is shown as an SVG picture.
type SVGer interface{ SVG() string }

// bundler is one of this package's own values, which may carry an error.
type bundler interface {
	bundle(context.Context) (lang.Bundle, error)
}

const (
	mimeText     = "text/plain"
	mimeHTML     = "text/html"
	mimeMarkdown = "text/markdown"
	mimeLaTeX    = "text/latex"
	mimeSVG      = "image/svg+xml"
	mimePNG      = "image/png"
)

// Render returns every form in which v can be shown, plain text first. An
// ordinary value's text is what %v prints, abridged if it is huge or cyclic.
// The error is the one that a figure carries, or a panic in v's own methods.
func Render(v any) (lang.Bundle, error) { return RenderContext(context.Background(), v) }

// RenderContext is [Render], given up if the context is cancelled.
func RenderContext(ctx context.Context, v any) (bundle lang.Bundle, err error) {
	defer recoverAs(&err, fmt.Sprintf("showing a %T", v))
	if !isNil(v) {
		if bundle, err = richForms(ctx, v); bundle != nil || err != nil {
			return bundle, err
		}
		// After var m mat.Dense, it is &m that has the methods.
		if value := reflect.ValueOf(v); value.Kind() == reflect.Struct {
			pointer := reflect.New(value.Type())
			pointer.Elem().Set(value)
			if bundle, err = richForms(ctx, pointer.Interface()); bundle != nil || err != nil {
				return bundle, err
			}
		}
	}
	return lang.Bundle{textForm(mimeText, abridge.Sprint(v))}, nil
}

// richForms returns nil for a value that is only text.
func richForms(ctx context.Context, v any) (lang.Bundle, error) {
	if forms := markupForms(v); forms != nil {
		return append(lang.Bundle{textForm(mimeText, abridge.Sprint(v))}, forms...), nil
	}
	switch v := v.(type) {
	case bundler:
		return v.bundle(ctx)
	case *plot.Plot:
		return FromPlot(v).bundle(ctx)
	case Tabler, mat.Matrix:
		return Tables(v).bundle(ctx)
	case image.Image:
		return imageForms(v)
	}
	return nil, nil
}

func markupForms(v any) (forms lang.Bundle) {
	if v, ok := v.(HTMLer); ok {
		forms = append(forms, textForm(mimeHTML, v.HTML()))
	}
	if v, ok := v.(Markdowner); ok {
		forms = append(forms, textForm(mimeMarkdown, v.Markdown()))
	}
	if v, ok := v.(LaTeXer); ok {
		forms = append(forms, textForm(mimeLaTeX, delimitMath(v.LaTeX())))
	}
	if v, ok := v.(SVGer); ok {
		forms = append(forms, textForm(mimeSVG, v.SVG()))
	}
	return forms
}

func textForm(mime, text string) lang.Content {
	return lang.Content{MIME: mime, Data: []byte(text)}
}

// isNil reports whether v is nil or a nil pointer.
func isNil(v any) bool {
	value := reflect.ValueOf(v)
	return v == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// recoverAs turns a panic into an error. Gonum reports bad input by panicking,
// and so may the methods of a user's value.
func recoverAs(err *error, doing string) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = fmt.Errorf("display: %s: %w", doing, cause)
	default:
		*err = fmt.Errorf("display: %s: %v", doing, cause)
	}
}
