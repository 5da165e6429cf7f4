package interp

import (
	"bytes"
	"flag"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

var (
	everyProgram = flag.Bool("every", false, "compile every scenario and every program of Go's test folder, and not a sample")
	internals    = flag.Bool("internals", false, "also run the programs of Go's test folder that use unsafe, runtime or reflect")
)

// heavy lists the programs that take the interpreter many seconds. They change tier as they run.
var heavy = []string{
	"abi/fibish.go", "abi/fibish_closure.go", "abi/uglyfib.go", "copy.go", "divmod.go",
	"fixedbugs/issue13169.go", "fixedbugs/issue59680.go", "ken/divconst.go", "ken/modconst.go",
}

// refusedPrograms gives a part of the error of each program that cells refuse.
var refusedPrograms = map[string]string{
	"sigchld.go": "syscall.Kill", "fixedbugs/issue15002.go": "syscall.Mmap", "fixedbugs/issue56990.go": "testing.Main",
}

func checkRefusal(t *testing.T, name string, err *lang.Error, reason string) {
	t.Helper()
	if err == nil || err.Name != "CompileError" || !strings.Contains(err.Message, reason) {
		t.Errorf("%s is listed as refused for %s, but gave %v", name, reason, err)
	}
}

// goPrograms returns the self-contained programs that Go's own suite runs.
func goPrograms(t *testing.T) (root string, names []string) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	root = filepath.Join(strings.TrimSpace(string(goroot)), "test")
	if _, statErr := os.Stat(root); err != nil || statErr != nil {
		t.Skip("this Go installation has no test folder")
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.Contains(name, ".dir/") {
			return err
		}
		source, err := os.ReadFile(filepath.Join(root, name))
		if err != nil || !bytes.HasPrefix(source, []byte("// run\n")) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			first, _, _ := strings.Cut(strings.Trim(spec.Path.Value, "\"`"), "/")
			if first == "C" || spec.Path.Value == `"os/exec"` || !*internals && slices.Contains([]string{"unsafe", "runtime", "reflect"}, first) {
				return nil
			}
		}
		if match, _ := build.Default.MatchFile(filepath.Dir(filepath.Join(root, name)), entry.Name()); match {
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return root, names
}

// Go's programs check themselves, and print nothing but what their .out file holds.
func TestGoTestSuite(t *testing.T) {
	if testing.Short() {
		t.Skip("runs hundreds of programs")
	}
	root, names := goPrograms(t)
	for _, tier := range []string{"yaegi", "portable", "native"} {
		t.Run(tier, func(t *testing.T) {
			step := 1
			if tier == "native" {
				if needCompiler(t); !*everyProgram {
					step = 20
				}
			}
			t.Logf("%d programs", (len(names)+step-1)/step)
			for i := 0; i < len(names); i += step {
				t.Run(names[i], func(t *testing.T) {
					t.Parallel()
					tier := tier
					if slices.Contains(heavy, names[i]) && tier != "native" && !*everyProgram {
						if tier == "yaegi" {
							t.Skip("too long for this tier")
						}
						tier = "auto"
					}
					runGoProgram(t, tier, root, names[i])
				})
			}
		})
	}
}

func runGoProgram(t *testing.T, tier, root, name string) {
	path := filepath.Join(root, name)
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile(strings.TrimSuffix(path, ".go") + ".out") // most have none
	results, err := inChild(t, childJob{Tier: tier, Cells: []string{string(source)}}, 3*time.Minute)
	if err != nil || len(results) == 0 {
		t.Fatal("the process ended: ", err)
	}
	switch got := results[0]; {
	case refusedPrograms[name] != "":
		checkRefusal(t, name, got.Err, refusedPrograms[name])
	case *internals && got.Err != nil && strings.Contains(got.Err.Message, "is not supported in cells"):
		t.Skip(got.Err.Message)
	case got.Err != nil:
		t.Errorf("%.300s%.300s%.900s", got.Stdout, got.Stderr, strings.Join(got.Err.Traceback, "\n"))
	case got.Stdout != "" && got.Stderr != "": // the order between the streams is lost
		if !slices.Equal(sortedLines(got.Stdout+got.Stderr), sortedLines(string(want))) {
			t.Errorf("got %.300q and %.300q, want %.300q", got.Stdout, got.Stderr, want)
		}
	case got.Stdout+got.Stderr != string(want):
		t.Errorf("got %.300q, want %.300q", got.Stdout+got.Stderr, want)
	}
}

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }
