package interp

import "testing"

func TestTypesKeepTheirIdentity(t *testing.T) {
	for name, transcript := range readTranscripts(t, "testdata/identity.txt") {
		t.Run(name, func(t *testing.T) { checkTranscript(t, open(t), transcript) })
	}
}

func TestClosuresFollowOrFail(t *testing.T) {
	for name, transcript := range readTranscripts(t, "testdata/closures.txt") {
		t.Run(name, func(t *testing.T) { checkTranscript(t, open(t), transcript) })
	}
}
