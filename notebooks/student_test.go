package notebooks

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/interp"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// student runs cells, and is the frontend that sees their output.
type student struct {
	t       *testing.T
	session *interp.Session
	count   int
	output  strings.Builder // of the running cell, with a checksum for each picture
	history []ranCell
}

type ranCell struct{ code, output string }

func newStudent(t *testing.T) *student {
	t.Chdir(t.TempDir()) // the last chapter writes files
	session, err := interp.New(interp.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return &student{t: t, session: session}
}

// try returns the text of the cell's last expression. It never compiles, as a
// student may have no Go toolchain.
func (s *student) try(ctx context.Context, code string) (string, error) {
	s.count++
	s.output.Reset()
	result, err := s.session.Execute(ctx, lang.Cell{Code: "%interpret\n" + code, Count: s.count}, s)
	text := s.see(result)
	s.history = append(s.history, ranCell{code, s.output.String()})
	return text, err
}

func (s *student) run(code string) string {
	text, err := s.try(s.t.Context(), code)
	if err != nil {
		s.t.Fatalf("%v\n%s", err, code)
	}
	return text
}

func (s *student) rerunBackwards() {
	for _, cell := range slices.Backward(s.history) {
		if s.run(cell.code); s.output.String() != cell.output {
			s.t.Errorf("%s\nfirst gave\n%s\nand then\n%s", cell.code, cell.output, &s.output)
		}
	}
}

func (s *student) see(bundle lang.Bundle) (text string) {
	for _, content := range bundle {
		switch content.MIME {
		case "image/png":
			fmt.Fprintf(&s.output, "image/png %x\n", crc32.ChecksumIEEE(content.Data))
		case "text/plain":
			text = string(content.Data)
			s.output.WriteString(text + "\n")
		}
	}
	return text
}

func (s *student) Write(stream lang.Stream, text []byte) {
	if stream == lang.Stderr {
		s.t.Errorf("cell %d warns: %s", s.count, text)
	}
	s.output.Write(text)
}

func (s *student) Display(data lang.Bundle, id string) {
	if id == "" { // progress bars come from other goroutines
		s.see(data)
	}
}

func (s *student) Update(lang.Bundle, string)                    {}
func (s *student) Clear(bool)                                    {}
func (s *student) Input(context.Context, string) (string, error) { return "", io.EOF }
