package interp

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/sampler"
	"github.com/eigenbook/eigenbook/interp/internal/toolchain/toolchaintest"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// No magic keeps a cell in one of the lower tiers, but a test can.
var (
	onlyYaegi    = tier{sampler.Yaegi, sampler.Yaegi}
	onlyPortable = tier{sampler.Portable, sampler.Portable}

	tiersByName = map[string]tier{"yaegi": onlyYaegi, "portable": onlyPortable, "native": always, "interpret": never, "auto": whenHot}
)

// notebook is a session under test.
type notebook struct {
	*Session
	t     testing.TB
	count int
}

func open(t testing.TB) *notebook {
	t.Helper()
	s, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return &notebook{Session: s, t: t}
}

// outcome is what a cell did.
type outcome struct {
	mu             sync.Mutex
	stdout, stderr string
	result         string // the plain text of the last expression
	displays       []lang.Bundle
	err            *lang.Error
	wrote          func() // if set, is called after each write
}

func (o *outcome) Write(stream lang.Stream, text []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	const most = 1 << 22
	if stream == lang.Stderr {
		o.stderr += string(text)
	} else if len(o.stdout) < most {
		o.stdout += string(text)
	}
	if o.wrote != nil {
		o.wrote()
	}
}

func (o *outcome) Display(data lang.Bundle, _ string)            { o.displays = append(o.displays, data) }
func (o *outcome) Update(lang.Bundle, string)                    {}
func (o *outcome) Clear(bool)                                    {}
func (o *outcome) Input(context.Context, string) (string, error) { return "", io.EOF }

func (o *outcome) traceback() string {
	if o.err == nil {
		return ""
	}
	return strings.Join(o.err.Traceback, "\n")
}

func (n *notebook) execute(ctx context.Context, cell lang.Cell, o *outcome) *outcome {
	n.t.Helper()
	n.count++
	cell.Count = n.count
	bundle, err := n.Execute(ctx, cell, o)
	if err != nil && !errors.As(err, &o.err) {
		n.t.Fatalf("the error %v is no *lang.Error", err)
	}
	for _, content := range bundle {
		if content.MIME == "text/plain" {
			o.result = string(content.Data)
		}
	}
	return o
}

// try runs a cell that may fail.
func (n *notebook) try(code string) *outcome {
	n.t.Helper()
	return n.execute(n.t.Context(), lang.Cell{Code: code}, new(outcome))
}

// run runs cells that must succeed without a warning, and returns what they print and show.
func (n *notebook) run(cells ...string) (text string) {
	n.t.Helper()
	for _, code := range cells {
		o := n.try(code)
		if o.err != nil || o.stderr != "" {
			n.t.Fatalf("%s\nfailed: %s%s", code, o.stderr, o.traceback())
		}
		text += o.stdout + o.result
	}
	return text
}

func needCompiler(t testing.TB) {
	t.Helper()
	toolchaintest.Need(t)
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
