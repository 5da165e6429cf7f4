package main

import "testing"

// The spellings are the normal forms of PEP 440.
func TestPythonVersion(t *testing.T) {
	for release, want := range map[string]string{
		"v1.2.0": "1.2.0", "1.2": "1.2", "v1.2.0-rc.1": "1.2.0rc1", "v2.0.0-beta3": "2.0.0b3", "v2.0.0-alpha.1": "2.0.0a1",
		"v0.0.0-test": "0.0.0.dev0+test", "v1.0.0-3-gABC": "1.0.0.dev0+3.gabc", "latest": "", "v1.0.0-": "",
	} {
		if got, err := pythonVersion(release); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", release, got, err)
		}
	}
}
