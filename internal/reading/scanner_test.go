package reading

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomText(random *rand.Rand, length int, parts ...string) string {
	var text strings.Builder
	for range random.IntN(length) {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func TestScannerReadsWhatEncodingCSVWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	for range 2000 {
		want := make([]string, 3)
		for j := range want {
			want[j] = trim(randomText(random, 6, "a", "中", ",", `"`, "\n", " "))
		}
		var text strings.Builder
		must(0, csv.NewWriter(&text).WriteAll([][]string{want}))
		s := scanner{dialect: dialect{separator: ","}, data: []byte(text.String()), line: 1}
		if got := s.record().fields; !slices.Equal(got, want) || !s.done() {
			t.Fatalf("%q: got %q", text.String(), got)
		}
	}
}

// A cut anywhere but between records would corrupt rows of long files only.
func TestCutsFallBetweenRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	for i := range 30_000 {
		d := dialect{separator: []string{",", " ", "\t", wideGap}[i%4], backslash: i%3 == 0}
		text := []byte(randomText(random, 20, "a", ",", `"`, `"`, "\n", "\r", " ", "\t", `\`))
		ends := []int{0}
		for s := (scanner{dialect: d, data: text, line: 1}); !s.done(); {
			s.record()
			ends = append(ends, s.pos)
		}
		head := text[:random.IntN(len(text)+1)]
		if cut := wholeRecords(head, d); !slices.Contains(ends, cut) {
			t.Fatalf("%q split as %+v: %q is cut at %d, but records end at %v", text, d, head, cut, ends)
		}
	}
}
