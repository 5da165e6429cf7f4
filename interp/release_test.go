package interp

import (
	"go/version"
	"runtime"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
)

func TestReleaseCheckPassesHere(t *testing.T) {
	if err := abi.Verify(); err != nil {
		t.Error(err)
	}
	n := open(t)
	if err := n.runTrial(trialDeclare, trialUse); err != nil {
		t.Error(err)
	}
	if got := n.run("%who"); got != "Nothing has been declared.\n" {
		t.Errorf("the trial left %s", got)
	}
	if err := n.runTrial(trialDeclare, `expect("1", 2)`); err == nil || !strings.Contains(err.Error(), "got 2, want 1") {
		t.Errorf("a wrong result gave %v", err)
	}
}

// Where nothing is defined again, the expected output is that of Go 1.27's compiler.
func TestLanguageAndLibraryOfGo127(t *testing.T) {
	if version.Compare(version.Lang(runtime.Version()), "go1.27") < 0 {
		o := open(t).try("type T struct{}\nfunc (T) Get[V any]() (v V) { return v }")
		if o.err == nil || o.err.Name != "CompileError" {
			t.Errorf("Go 1.26 has no generic methods, but got %v", o.err)
		}
		return
	}
	for name, transcript := range readTranscripts(t, "testdata/go1.27.txt") {
		inEachTier(t, name, func(t *testing.T, n *notebook) { checkTranscript(t, n, transcript) })
	}
}
