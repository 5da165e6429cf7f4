package reading

import (
	"cmp"
	"context"
	"io"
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

// dump writes a table on one line: "x=1|2" for numbers, and "x:a|b" for text.
func dump(f *Table) string {
	var columns []string
	for _, c := range f.Columns {
		kind := ":"
		if c.IsNumeric() {
			kind = "="
		}
		columns = append(columns, c.Name+kind+strings.Join(c.AsText().Text.Strings(), "|"))
	}
	return strings.Join(columns, " ")
}

func wantTable(t *testing.T, f *Table, err error, want string) {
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

func inMemory(contents string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(contents), 0, int64(len(contents)))
}

func parse(contents string, o *Options) (*Table, error) {
	return Read(context.Background(), inMemory(contents), *cmp.Or(o, new(Options)))
}

func notes(t *Table) string { return strings.Join(append(t.LeftOut, t.Doubts...), "\n") }

// lines spells a file on one line, with " / " between its lines.
func lines(text string) string { return strings.ReplaceAll(text, " / ", "\n") + "\n" }

// wantReading checks a file against a dump or, if want starts with "ask:", against the words of an error.
func wantReading(t *testing.T, contents string, o *Options, want string) {
	t.Helper()
	table, err := parse(contents, o)
	if words, asks := strings.CutPrefix(want, "ask:"); asks {
		wantError(t, err, strings.Split(words, "…")...)
	} else {
		wantTable(t, table, err, want)
	}
}
