package interp

import (
	"context"
	"testing"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

func TestInterruptLeavesNoLockHeld(t *testing.T) {
	inEachTier(t, "all", func(t *testing.T, n *notebook) {
		n.run(`import "sync"
			var mu sync.Mutex
			var rw sync.RWMutex
			var locker sync.Locker = new(sync.Mutex)
			func deferred() { mu.Lock(); defer mu.Unlock(); rw.RLock(); defer rw.RUnlock(); locker.Lock(); defer locker.Unlock() }
			func plain() { rw.Lock(); mu.Lock(); mu.Unlock(); rw.Unlock() }`)
		for range 12 {
			n.interrupt("go func() { for { plain() } }()\nfmt.Println()\nfor { deferred() }")
			if got := n.run("%interpret\nfmt.Print(mu.TryLock(), rw.TryLock(), locker.(*sync.Mutex).TryLock())"); got != "true true true" {
				t.Fatalf("the locks are free: %s", got)
			}
			n.run("%interpret\nmu.Unlock(); rw.Unlock(); locker.Unlock()")
		}
	})
}

// typist answers each request for a line with the result of a function.
type typist struct {
	outcome
	answer func(context.Context) (string, error)
}

func (t *typist) Input(ctx context.Context, _ string) (string, error) { return t.answer(ctx) }

func TestReadersOutliveAnInterruptAtTheInputBox(t *testing.T) {
	for reader, read := range map[string]string{
		"bufio.NewScanner(os.Stdin)":                  "in.Scan()\nline = in.Text()",
		"bufio.NewScanner(bufio.NewReader(os.Stdin))": "in.Scan()\nline = in.Text()",
		"bufio.NewReader(os.Stdin)":                   "line, _ = in.ReadString('\\n')\nline = line[:4]",
		"json.NewDecoder(os.Stdin)":                   "in.Decode(&line)\nline = `\"` + line + `\"`",
	} {
		n := open(t)
		n.run("import (\"bufio\"; \"encoding/json\"; \"os\")\nvar line string\nin := " + reader)
		ctx, interrupt := context.WithCancel(t.Context())
		_, err := n.Execute(ctx, lang.Cell{Code: read}, &typist{answer: func(ctx context.Context) (string, error) {
			interrupt()
			return "", context.Canceled
		}})
		if interrupt(); err == nil {
			t.Errorf("%s was not interrupted", reader)
		}
		_, err = n.Execute(t.Context(), lang.Cell{Code: read}, &typist{answer: func(context.Context) (string, error) { return `"hi"`, nil }})
		if got := n.run("line"); got != `"hi"` || err != nil {
			t.Errorf("%s read %q and %v", reader, got, err)
		}
	}
}

func TestOwnContextDoesNotHideAnInterrupt(t *testing.T) {
	n := open(t)
	n.run(`import ("context"; "errors"; "time")
		X := datasets.Digits().X
		endless := &dimred.TSNEOptions{Iterations: 1_000_000}`)
	if o := n.interrupt("fmt.Println()\ndimred.TSNEContext(context.Background(), X, 2, endless)"); o.err == nil || o.err.Name != "Interrupted" {
		t.Errorf("the cell ended with %v", o.err)
	}
	got := n.run(`ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
		_, err := dimred.TSNEContext(ctx, X, 2, endless)
		errors.Is(err, context.DeadlineExceeded)`)
	if got != "true" {
		t.Error("the cell's own deadline was lost")
	}
}

func TestMisuseDoesNotEndTheKernel(t *testing.T) {
	for name, transcript := range readTranscripts(t, "testdata/survival.txt") {
		inEachTier(t, name, func(t *testing.T, n *notebook) { checkTranscript(t, n, transcript) })
	}
}
