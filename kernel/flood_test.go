package kernel

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

func ownCache(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
}

// transcript is a frontend that keeps text, with each display's among it.
type transcript struct{ stdout, stderr, updates strings.Builder }

func (s *transcript) Write(stream lang.Stream, text []byte) {
	map[lang.Stream]*strings.Builder{lang.Stdout: &s.stdout, lang.Stderr: &s.stderr}[stream].Write(text)
}
func (s *transcript) Display(data lang.Bundle, id string) {
	if id != "" {
		s.Update(data, id)
		return
	}
	fmt.Fprintf(&s.stdout, "%s\n", data[0].Data)
}
func (s *transcript) Update(data lang.Bundle, _ string)             { s.updates.Write(data[0].Data) }
func (s *transcript) Clear(bool)                                    { s.stdout.Reset() }
func (s *transcript) Input(context.Context, string) (string, error) { return s.stdout.String(), nil }

func (s *transcript) file(t *testing.T) string {
	t.Helper()
	named := regexp.MustCompile(`is in (.*) \]`).FindStringSubmatch(s.stderr.String())
	if named == nil {
		t.Fatalf("no note names a file: %q", s.stderr.String())
	}
	return named[1]
}

func TestFloodKeepsItsStartItsEndAndTheRest(t *testing.T) {
	ownCache(t)
	for name, c := range map[string]struct {
		line       string
		count, end int
		display    bool
	}{
		"short lines": {"%d\n", 2 * editorLimit.lines, endLines, false},
		"long lines":  {"主成分%100d\n", 20_000, endLines, false},
		"one line":    {"主%d", 300_000, 100, false},
		"displays":    {"%d\n", 2 * editorLimit.displays, endLines, true},
	} {
		var out transcript
		var all, end strings.Builder
		gate := newFloodgate(&out, origin{tab: "an editor"})
		for i := range c.count {
			line := fmt.Appendf(nil, c.line, i)
			if all.Write(line); i >= c.count-c.end {
				end.Write(line)
			}
			if c.display {
				gate.Display(plainText(bytes.TrimSpace(line)), "")
			} else {
				gate.Write(lang.Stdout, line)
			}
		}
		gate.close()
		shown, rest := out.stdout.String(), string(must(os.ReadFile(out.file(t))))
		head, whole := strings.CutSuffix(all.String(), rest)
		if !whole || head == "" || !strings.HasPrefix(shown, head) || !strings.HasSuffix(shown, end.String()) || len(shown) > min(len(head), editorLimit.bytes)+endBytes {
			t.Errorf("%s: of %d bytes, %d are shown and %d are in the file", name, all.Len(), len(shown), len(rest))
		}
	}
}

func TestFloodFilesAreBounded(t *testing.T) {
	ownCache(t)
	var out transcript
	for i := range spillsKept + 1 {
		out = transcript{}
		gate := newFloodgate(&out, origin{tab: "an editor"})
		for range 2 + i/spillsKept*spillBytes>>20 {
			gate.Write(lang.Stdout, make([]byte, 1<<20))
		}
		gate.close()
	}
	size, files := must(os.Stat(out.file(t))).Size(), must(os.ReadDir(filepath.Dir(out.file(t))))
	if size != spillBytes || len(files) != spillsKept || !strings.Contains(out.stderr.String(), "only the first 64 MiB") {
		t.Errorf("%d files, the last of %d bytes, and the note %q", len(files), size, out.stderr.String())
	}
}

func TestFloodCanBeFollowedAnsweredAndCleared(t *testing.T) {
	ownCache(t)
	synctest.Test(t, func(t *testing.T) {
		var out transcript
		gate := newFloodgate(&out, origin{tab: "an editor"})
		defer gate.close()
		gate.Write(lang.Stdout, []byte(strings.Repeat("\n", editorLimit.lines)+"epoch 7\n"))
		time.Sleep(glimpseInterval)
		if synctest.Wait(); !strings.Contains(out.updates.String(), "epoch 7") {
			t.Errorf("meanwhile the cell shows %q", out.updates.String())
		}
		gate.Write(lang.Stdout, []byte("Name? "))
		if seen := must(gate.Input(t.Context(), "")); !strings.HasSuffix(seen, "epoch 7\nName? ") {
			t.Error("the question is not shown")
		}
		gate.Clear(false)
		if gate.Write(lang.Stdout, []byte("anew")); out.stdout.String() != "anew" {
			t.Errorf("after a clearing the cell shows %q", out.stdout.String())
		}
	})
}
