package main

import (
	"strings"
	"testing"
)

func TestRowsCanBeToldApart(t *testing.T) {
	names, titles := map[string]bool{}, map[string]string{}
	for _, r := range rows {
		if names[r.name] || strings.ContainsAny(r.name, " *?[") {
			t.Errorf("the name %q is taken or cannot be typed as a pattern", r.name)
		}
		names[r.name] = true
		// A dataset's name is that of its cached file.
		if title, ok := titles[r.data.name]; ok && title != r.data.title {
			t.Errorf("%q and %q share the name %q", title, r.data.title, r.data.name)
		}
		titles[r.data.name] = r.data.title
	}
	if chosen, err := choose([]string{"svd", "pca-wi*"}); err != nil || len(chosen) != 3 {
		t.Errorf("chose %d rows: %v", len(chosen), err)
	}
	if chosen, err := choose(nil); err != nil || len(chosen) != len(headlines) {
		t.Errorf("chose %d rows by default: %v", len(chosen), err)
	}
	if _, err := choose([]string{"no-such"}); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestVerdicts(t *testing.T) {
	r := row{target: 2, quality: exact("", "", 1e-6)}
	slower := side{Seconds: 100, Peak: 1, Scores: []float64{0}}
	for _, test := range []struct {
		ours, peer side
		want       string
	}{
		{side{Seconds: 1, Peak: 5, Scores: []float64{1e-9}}, side{Seconds: 2, Peak: 5}, "met"},
		{side{Seconds: 0.2, Scores: []float64{0}}, side{Seconds: 0.25}, "met"}, // so quick that level will do
		{side{Seconds: 1, Scores: []float64{0}}, side{Seconds: 1.9}, "**misses speed**"},
		{side{Seconds: 1, Peak: 6, Scores: []float64{1e-5}}, side{Seconds: 2, Peak: 5}, "**misses error, memory**"},
	} {
		test.peer.Scores = []float64{0.1}
		line := outcome{row: r, ours: test.ours, peers: []side{slower, test.peer}}.comparison()
		if got := line[len(line)-1]; got != test.want {
			t.Errorf("%+v against %+v: got %s, want %s", test.ours, test.peer, got, test.want)
		}
	}
}
