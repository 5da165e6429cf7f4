package main

import "testing"

func TestOwnPackagesAreUpToDate(t *testing.T) {
	files, err := generate("own")
	if err != nil {
		t.Fatal(err)
	}
	stale, err := files.stale("..", "own")
	if err != nil {
		t.Fatal(err)
	}
	if len(stale) > 0 {
		t.Errorf("stale files %v: run go generate -run own ./interp/internal/library", stale)
	}
}
