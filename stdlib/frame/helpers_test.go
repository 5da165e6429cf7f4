package frame

import (
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func failure[T any](_ T, err error) error { return err }

// dump writes a frame on one line: "x=1|2" for numbers, and "x:a|b" for text.
func dump(f *Frame) string {
	var columns []string
	for _, c := range f.columns {
		kind := ":"
		if c.IsNumeric() {
			kind = "="
		}
		columns = append(columns, c.Name+kind+strings.Join(c.AsText().Text.Strings(), "|"))
	}
	return strings.Join(columns, " ")
}

func wantFrame(t *testing.T, f *Frame, err error, want string) {
	t.Helper()
	if err != nil {
		t.Errorf("got error %v, want %s", err, want)
	} else if got := dump(f); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one containing %q", err, part)
		}
	}
}
