package interp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The tiers allocate differently, which is how a cell can tell the one that runs a function.
const tierProbe = `import "testing"
func allocations(f func()) int { return min(2, int(testing.AllocsPerRun(1, f))) }
func scratch() { s := make([]int, 4); s[1] = 1 }
`

// The allocations of one call of scratch.
var allocationsIn = map[string]int{"interpret": 1, "auto": 0}

// The loops go on until their callee has changed tier, so they are certain to do so on the way.
func TestRunningLoopsChangeTier(t *testing.T) {
	for name, goal := range allocationsIn {
		t.Run(name, func(t *testing.T) {
			if name == "auto" {
				skipSlowBuilds(t)
			}
			n := open(t)
			n.tier = tiersByName[name]
			n.run(tierProbe + fmt.Sprint("const goal = ", goal) + `
			type P struct{ x, y int }
			func work() (turns, sum int, problem any) {
				defer func() { problem = recover() }()
				var p P
				var grid [4]int
				a, b, text, spare := 1, 2, "", 100
				for spare > 0 {
					for j := range grid {
						if allocations(scratch) <= goal { spare-- }
						p.x++
						grid[j]++
						a, b = b, a
						if len(text) < 3 { text += "é" }
					}
					turns++
				}
				sum = p.x + grid[0] + grid[3] + 10*a + b + len(text) - 16
				return turns, grid[turns+4], nil
			}`)
			got := n.run(`calls := 0
			for range 2 { for range 2 { calls++; if turns, sum, problem := work(); sum != 6*turns || problem == nil { panic("lost") } } }
			calls`)
			if got != "4" {
				t.Errorf("got %q", got)
			}
		})
	}
}

// Each value is made while its function is still in yaegi. A loop that never saw it get faster would not end.
func TestEveryKindOfCallReachesTheFastestTier(t *testing.T) {
	for name, goal := range allocationsIn {
		t.Run(name, func(t *testing.T) {
			if name == "auto" {
				skipSlowBuilds(t)
			}
			n := open(t)
			n.tier = onlyYaegi
			n.run(tierProbe + `type T struct{ a, b int }
			func (T) Do() { scratch() }
			func counter(n int) func() { return func() { n++; scratch() } }
			var doer interface{ Do() } = T{}
			closures := []func(){counter(0), T{}.Do, scratch}
			wide := []func([3]int) [3]int{func(a [3]int) [3]int { scratch(); return a }}`)
			n.tier = tiersByName[name]
			calls := []string{"doer.Do()", "closures[0]()", "closures[1]()", "closures[2]()"}
			if name == "auto" {
				calls = append(calls, "wide[0]([3]int{})")
			}
			for _, call := range calls {
				n.run(fmt.Sprintf("for allocations(func() { %s }) > %d {}", call, goal))
			}
		})
	}
}

// The collector runs while the only pointers to values are in frames, registers, closures and maps.
func TestValuesSurviveCollection(t *testing.T) {
	inEachTier(t, "all", func(t *testing.T, n *notebook) {
		got := n.run(`import ("runtime"; "slices"; "sort"; "strconv"; "strings")
		type Node struct{ flag bool; name string; next *Node; data []int }
		type Key struct{ name string; n int8 }
		var garbage []string
		func churn() { runtime.GC(); garbage = nil; for i := range 40 { garbage = append(garbage, strings.Repeat("x", 2*i)) } }
		func build(depth int, held Node, pair [2]*Node) (*Node, string) {
			name := strconv.Itoa(depth + 1000)
			if depth == 0 { churn(); return &Node{name: held.name + pair[1].name}, name }
			next, inner := build(depth-1, Node{name: name, data: []int{depth}}, [2]*Node{nil, {name: name}})
			return &Node{name: name, next: next, data: held.data}, inner
		}
		list, last := build(50, Node{}, [2]*Node{})
		table, total := map[Key]*Node{}, 0
		for node := list; node != nil; node = node.next {
			table[Key{node.name + "!", 1}] = &Node{name: node.name, data: slices.Clone(node.data)}
		}
		list = nil
		words := strings.Fields(strings.Map(func(r rune) rune { churn(); return r + 1 }, "c\x1fa\x1fb"))
		sort.Slice(words, func(i, j int) bool { joined := words[i] + "."; churn(); return joined < words[j]+"." })
		for key, node := range table {
			if key.name == node.name+"!" && len(node.data) > 0 { total += node.data[0] }
		}
		fmt.Println(last, len(table), total, words, table[Key{"10011001!", 1}] != nil)`)
		if want := "1000 51 1274 [b c d] true\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// An inlined function must still be seen in a traceback, and be replaced by its redefinition.
func TestInliningIsInvisible(t *testing.T) {
	var tracebacks []string
	inEachTier(t, "all", func(t *testing.T, n *notebook) {
		n.run("func at(s []int, i int) int {\n\treturn s[i]\n}\nfunc last(s []int) int {\n\treturn at(s, len(s)-1)\n}",
			"func both(s []int) int {\n\treturn last(s) + last(s[1:])\n}")
		tracebacks = append(tracebacks, n.try("both([]int{1})").traceback())
		if got := n.run("both([]int{1, 2})", "func at(s []int, i int) int { return -s[0] }", "both([]int{1, 2})"); got != "4-3" {
			t.Errorf("got %q", got)
		}
	})
	inEachTier(t, "closure", func(t *testing.T, n *notebook) {
		got := n.run(`func one() int { return 1 }
			func twice(f func() int) int { return f() + f() }
			func scaled(k int) int { return twice(func() int { return k * one() }) }
			scaled(3)`, "func one() int { return -1 }", "scaled(3)")
		if got != "6-6" {
			t.Errorf("got %q", got)
		}
	})
	for _, got := range tracebacks {
		if got != tracebacks[0] || strings.Count(got, ": in ") != 4 {
			t.Errorf("got\n%s\nand in yaegi\n%s", got, tracebacks[0])
		}
	}
}

func TestGoUpgradeIsReportedOnce(t *testing.T) {
	needCompiler(t)
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "go"), []byte("#!/bin/sh\necho '{\"GOVERSION\": \"go1.99.0\"}'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	t.Setenv("GOROOT", folder)
	const busy = "for start := time.Now(); time.Since(start) < 400*time.Millisecond; {}"
	results, err := inChild(t, childJob{Cells: []string{`import "time"`, busy, busy, "%native\n1", "%reset", `import "time"`, busy}}, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	var said string
	for _, result := range results {
		said += result.Stderr
	}
	for _, part := range []string{"go1.99.0 is installed", "go install github.com/", "eigenbook install", "restart the kernel"} {
		if strings.Count(said, part) != 1 {
			t.Errorf("want %q once in %q", part, said)
		}
	}
}
