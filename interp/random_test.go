package interp

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/randomgo"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first random program")
	programs  = flag.Uint64("programs", 24, "how many random programs to compare with the compiler")
)

// goRun returns what a program prints when the Go compiler builds it.
func goRun(t *testing.T, source string) string {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("go", "run", path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.2000s", err, output)
	}
	return string(output)
}

// Each program's statements run at the top level of several cells, and then inside a function.
func TestRandomPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	const separator = "=====\n"
	declarations, calls := randomgo.Prelude, ""
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		p := randomgo.New(seed)
		declarations += fmt.Sprintf("%sfunc main%d() {\n%s\n}\n", p.Functions, seed, strings.Join(p.Statements, "\n"))
		calls += fmt.Sprintf("main%d()\nfmt.Print(%q)\n", seed, separator)
	}
	outputs := strings.Split(goRun(t, "package main\nimport \"fmt\"\n"+declarations+"func main() {\n"+calls+"}\n"), separator)

	for i, want := range outputs[:*programs] {
		seed := *firstSeed + uint64(i)
		p := randomgo.New(seed)
		body := strings.Join(p.Statements, "\n")
		topLevel := []string{randomgo.Prelude, p.Functions}
		for chunk := range slices.Chunk(p.Statements, 13) {
			topLevel = append(topLevel, strings.Join(chunk, "\n"))
		}
		whole := []string{randomgo.Prelude + p.Functions + "func main() {\n" + body + "\n}"}
		check := func(name string, cells []string, tiers ...tier) {
			t.Run(fmt.Sprint(seed, "/", name), func(t *testing.T) {
				if slices.Contains(tiers, always) {
					needCompiler(t)
				}
				n, got := open(t), ""
				for k, cell := range cells {
					n.tier = tiers[k%len(tiers)]
					got += n.run(cell)
				}
				if got != want {
					t.Errorf("%s\nin the program\n%s", firstDifference(got, want), strings.Join(cells, "\n"))
				}
			})
		}
		check("yaegi cells", topLevel, onlyYaegi)
		check("yaegi function", whole, onlyYaegi)
		check("portable cells", topLevel, onlyPortable)
		check("portable function", whole, onlyPortable)
		switch seed % 8 {
		case 2, 6:
			check("native function", whole, always)
		case 1:
			check("mixed cells", topLevel, onlyPortable, always)
		case 5:
			check("mixed cells", topLevel, always, onlyYaegi)
		}
	}
}

func firstDifference(got, want string) string {
	a, b := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	i := 0
	for a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("line %d is %q, want %q", i+1, a[i], b[i])
}
