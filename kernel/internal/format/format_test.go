package format

import (
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

func TestRich(t *testing.T) {
	got := string(JSON(NewRich(lang.Bundle{
		{MIME: "text/html", Data: []byte("<b>é</b>")},
		{MIME: "image/svg+xml", Data: []byte("<svg/>")},
		{MIME: "image/png", Data: []byte{0x89, 'P', 'N', 'G'}, Width: 4, Height: 3},
		{MIME: "application/json", Data: []byte(`{"a": [1]}`)},
		{MIME: "application/x+json", Data: []byte(`{broken`)},
	})))
	want := `{"data":{"application/json":{"a":[1]},"application/x+json":"{broken","image/png":"iVBORw==",` +
		`"image/svg+xml":"<svg/>","text/html":"<b>é</b>"},"metadata":{"image/png":{"height":3,"width":4}}}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnyErrorHasATraceback(t *testing.T) {
	got := string(JSON(NewFailure(errors.New("no"))))
	if want := `{"ename":"Error","evalue":"no","traceback":["Error: no"]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWholeRunes(t *testing.T) {
	text := []byte("aé主😀b")
	for cut := range len(text) + 1 {
		want := cut
		for !utf8.Valid(text[:want]) {
			want--
		}
		if got := WholeRunes(text[:cut]); got != want {
			t.Errorf("WholeRunes(%q) = %d, want %d", text[:cut], got, want)
		}
	}
	if got := WholeRunes([]byte("a\xff")); got != 2 {
		t.Errorf("a byte that starts no character was held back")
	}
}
