// Package format gives a cell's output the shapes that Jupyter's messages and
// its notebook files have in common.
package format

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// JSON encodes a value that cannot fail to encode. Like Jupyter, it leaves
// HTML's special characters alone.
func JSON(v any) json.RawMessage {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(fmt.Sprintf("encoding %T: %v", v, err))
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

// Language is the language_info of a kernel or a notebook.
type Language struct {
	FileExtension string `json:"file_extension"`
	MIME          string `json:"mimetype"`
	Name          string `json:"name"`
	Version       string `json:"version"`
}

// Go describes the language of cells.
var Go = Language{".go", "text/x-go", "go", strings.TrimPrefix(runtime.Version(), "go")}

// Rich is a value in several forms, keyed by MIME type. Neither map is nil.
type Rich struct {
	Data     map[string]json.RawMessage `json:"data"`
	Metadata map[string]Size            `json:"metadata"`
}

// Size is an image's size on screen.
type Size struct {
	Height int `json:"height,omitempty"`
	Width  int `json:"width,omitempty"`
}

// NewRich encodes a bundle: JSON as it is, text as a string, the rest in base64.
func NewRich(bundle lang.Bundle) Rich {
	rich := Rich{map[string]json.RawMessage{}, map[string]Size{}}
	for _, c := range bundle {
		isJSON := c.MIME == "application/json" || strings.HasSuffix(c.MIME, "+json")
		switch {
		case isJSON && json.Valid(c.Data):
			rich.Data[c.MIME] = bytes.ToValidUTF8(c.Data, []byte("\uFFFD"))
		case isJSON || isText(c.MIME):
			rich.Data[c.MIME] = JSON(string(c.Data))
		default:
			rich.Data[c.MIME] = JSON(base64.StdEncoding.EncodeToString(c.Data))
		}
		if c.Width > 0 || c.Height > 0 {
			rich.Metadata[c.MIME] = Size{c.Height, c.Width}
		}
	}
	return rich
}

func isText(mime string) bool {
	return strings.HasPrefix(mime, "text/") || strings.HasSuffix(mime, "xml") || mime == "application/javascript"
}

// Failure is an error as Jupyter shows it.
type Failure struct {
	Name      string   `json:"ename"`
	Message   string   `json:"evalue"`
	Traceback []string `json:"traceback"`
}

// NewFailure describes err. Clients show only the traceback, so it is never empty.
func NewFailure(err error) Failure {
	cause, ok := errors.AsType[*lang.Error](err)
	if !ok {
		cause = &lang.Error{Name: "Error", Message: err.Error()}
	}
	if len(cause.Traceback) == 0 {
		return Failure{cause.Name, cause.Message, []string{cause.Error()}}
	}
	return Failure{cause.Name, cause.Message, cause.Traceback}
}

// WholeRunes returns the length of text without an unfinished UTF-8 sequence
// at its end, which has to wait for the next write.
func WholeRunes(text []byte) int {
	for i := len(text) - 1; i >= 0 && i > len(text)-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				return i
			}
			break
		}
	}
	return len(text)
}

// PlainText returns a bundle's text/plain form, or nil.
func PlainText(bundle lang.Bundle) []byte {
	for _, c := range bundle {
		if c.MIME == "text/plain" {
			return c.Data
		}
	}
	return nil
}
