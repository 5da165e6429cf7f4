package interp

import (
	"bytes"
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// documented lists the packages whose examples need neither the network nor their own folder.
var documented = strings.Fields(`archive/tar bufio bytes cmp compress/gzip container/... context crypto/sha256
	encoding/base64 encoding/binary encoding/csv encoding/gob encoding/hex encoding/json encoding/xml errors flag fmt
	go/ast go/parser hash/... html html/template image/draw index/suffixarray io iter log maps math/... net/url path/...
	reflect regexp slices sort strconv strings sync/... text/... time unicode/...
	gonum.org/v1/gonum/mat gonum.org/v1/gonum/stat gonum.org/v1/gonum/floats gonum.org/v1/gonum/optimize`)

// needTheirTest lists the examples that rely on the files or the time zone of their package's test.
var needTheirTest = []string{"stat.CC", "sync.OnceValues", "time.Date", "time.Parse", "time.Time_Format"}

// refusedExamples gives a part of the error of each example that cells refuse.
var refusedExamples = map[string]string{"log.Logger": "log.Lshortfile", "log.Logger_Output": "log.Lshortfile"}

// Each example of Go's and gonum's documentation, pasted whole, prints what it says it does.
func TestDocumentationExamples(t *testing.T) {
	for _, tier := range []string{"yaegi", "portable"} {
		t.Run(tier, func(t *testing.T) { checkExamples(t, tier) })
	}
}

func checkExamples(t *testing.T, tier string) {
	if testing.Short() {
		t.Skip("runs hundreds of programs")
	}
	folders, err := exec.Command("go", append([]string{"list", "-f", "{{.Dir}}"}, documented...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	ran := 0
	for folder := range strings.Lines(string(folders)) {
		folder = strings.TrimSpace(folder)
		examples, programs := examplesIn(t, folder)
		results, err := inChild(t, childJob{Tier: tier, Cells: programs}, time.Minute)
		if err != nil {
			t.Fatalf("%s: %v", folder, err)
		}
		for i, example := range examples {
			name, got := filepath.Base(folder)+"."+example.Name, results[i].Stdout
			if slices.Contains(needTheirTest, name) {
				continue
			}
			ran++
			want := strings.ReplaceAll(example.Output, filepath.Base(folder)+"_test.", "main.")
			if err := results[i].Err; refusedExamples[name] != "" {
				checkRefusal(t, name, err, refusedExamples[name])
			} else if err != nil || !slices.Equal(outputLines(got, example.Unordered), outputLines(want, example.Unordered)) {
				t.Errorf("%s gave %q and %v, want %q", name, got, err, want)
			}
		}
	}
	if t.Logf("%d examples", ran); ran < 600 {
		t.Errorf("only %d examples were found", ran)
	}
}

func outputLines(text string, unordered bool) []string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if unordered {
		slices.Sort(lines)
	}
	return lines
}

func examplesIn(t *testing.T, folder string) (examples []*doc.Example, programs []string) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*example*_test.go")) // the pattern is valid
	fset := token.NewFileSet()
	for _, path := range paths {
		file, err := parser.ParseFile(fset, path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		if forAnotherBuild(file) {
			continue
		}
		for _, example := range doc.Examples(file) {
			var program bytes.Buffer
			if example.Play != nil && example.Output != "" && format.Node(&program, fset, example.Play) == nil {
				examples, programs = append(examples, example), append(programs, program.String())
			}
		}
	}
	return examples, programs
}

func forAnotherBuild(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		line := group.List[0].Text
		return strings.HasPrefix(line, "//go:build ") && !strings.HasPrefix(line, "//go:build !")
	})
}
