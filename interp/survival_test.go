package interp

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// interrupt runs a cell, and interrupts it once it has printed something.
func (n *notebook) interrupt(code string) *outcome {
	n.t.Helper()
	ctx, cancel := context.WithCancel(n.t.Context())
	defer cancel()
	return n.execute(ctx, lang.Cell{Code: code}, &outcome{wrote: func() { time.AfterFunc(20*time.Millisecond, cancel) }})
}

// None of these ends by itself, so the test's own deadline catches one that is not stopped.
var endless = map[string]string{
	"loop":       "for {}",
	"recursion":  "func spin(n int) int { if n == 0 { return 1 }; return spin(n-1) + spin(n-1) }\nspin(200)",
	"recovering": "for { func() { defer func() { recover() }(); for {} }() }",
	"sleep":      "time.Sleep(time.Hour)",
	"receive":    "<-make(chan int)",
	"send":       "make(chan int) <- 1",
	"select":     "select {}",
	"wait group": "var wg sync.WaitGroup\nwg.Add(1)\nwg.Wait()",
	"mutex":      "var mu sync.Mutex\nmu.Lock()\nmu.Lock()",
	"condition":  "cond := sync.NewCond(new(sync.Mutex))\ncond.L.Lock()\ncond.Wait()",
	"pipe":       "r, _ := io.Pipe()\nr.Read(make([]byte, 1))",
	"flood":      `for { fmt.Println("flood") }`,
	"callback":   "sort.Slice([]int{1, 2}, func(i, j int) bool { for {} })",
	"guest":      "optimize.Minimize(optimize.Problem{Func: func([]float64) float64 { for {} }}, []float64{1}, nil, nil)",
	"library":    "for { dimred.TSNE(datasets.Digits().X, 2, nil) }",
	"goroutine":  "go func() { for { ticks++; fmt.Println(); time.Sleep(time.Millisecond) } }()\ntime.AfterFunc(time.Second, func() { k = 0 })\nselect {}",
}

func TestInterruptEndsAnyCell(t *testing.T) {
	inEachTier(t, "all", func(t *testing.T, n *notebook) {
		n.run(`import ("io"; "sort"; "sync"; "time"; "gonum.org/v1/gonum/optimize")
			k, ticks, cleaned := 7, 0, 0
			triple := func() int { return 3 * k }
			jobs := make(chan int)
			go func() { for n := range jobs { jobs <- n + 1 } }()`)
		for name, code := range endless {
			o := n.interrupt("defer func() { cleaned++ }()\nfmt.Println()\n" + code + "\nk = 0")
			if o.err == nil || o.err.Name != "Interrupted" {
				t.Errorf("%s ended with %v", name, o.err)
			}
		}
		// The goroutine that is blocked on the pipe has not run its deferred call.
		const after = "%interpret\nbefore := ticks\ntime.Sleep(1100 * time.Millisecond)\njobs <- 1\nfmt.Println(k, triple(), ticks-before, <-jobs, cleaned)"
		if got, want := n.run(after), "7 21 0 2 15\n"; got != want {
			t.Errorf("afterwards got %q, want %q", got, want)
		}
	})
}

func TestInterruptWaitsForCompiledCode(t *testing.T) {
	n := open(t)
	n.run(`import ("compress/flate"; "io"; "math/rand")
		after := false`)
	o := n.interrupt(`w, _ := flate.NewWriter(io.Discard, 9)
		noise := io.LimitReader(rand.New(rand.NewSource(1)), 60<<20)
		fmt.Println()
		io.Copy(w, noise)
		after = true`)
	if got := n.run("after"); got != "false" || o.err == nil || !strings.Contains(o.stderr, "as soon as it returns") {
		t.Errorf("after is %s, with the error %v and the notice %q", got, o.err, o.stderr)
	}
}

func TestGoroutineFailureBetweenCells(t *testing.T) {
	n := open(t)
	n.run("import \"time\"\ngo func() { time.Sleep(300 * time.Millisecond); panic(\"late\") }()")
	time.Sleep(350 * time.Millisecond)
	for range 100 {
		if o := n.try("1"); o.err != nil || o.stderr != "" {
			if !strings.Contains(o.stderr+o.traceback(), "panic: late") {
				t.Errorf("got %q and %q", o.stderr, o.traceback())
			}
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Error("the panic was never reported")
}

func TestRecursion(t *testing.T) {
	for _, tier := range []string{"yaegi", "portable", "native", "auto"} {
		t.Run(tier, func(t *testing.T) {
			if tiersByName[tier].last == always.last {
				skipSlowBuilds(t)
			}
			if tier == "yaegi" && testing.Short() {
				t.Skip("slow; and under the race detector 50,000 of yaegi's frames fill the stack")
			}
			results, err := inChild(t, childJob{Tier: tier, Cells: []string{
				"func depth(n int) int { if n == 0 { return 0 }; return 1 + depth(n-1) }\nfmt.Println(depth(50_000))",
				"func endless(n int) int { defer func() { recover() }(); return endless(n+1) + 1 }\nendless(0)",
				"var again func()\nagain = func() { again() }\ngo again()\nselect {}",
				"type T struct{}\nfunc (t T) String() string { return fmt.Sprint(t) }\nfmt.Println(T{})",
				"func fall(n int) int { if n == 0 { panic(\"bottom\") }; return 1 + fall(n-1) }\nfall(50_000)",
				"fmt.Println(depth(3))",
			}}, 2*time.Minute)
			if err != nil {
				t.Fatal(err)
			}
			for i, want := range []string{"50000\n", "StackOverflow", "StackOverflow", "StackOverflow", "Panic", "3\n"} {
				got := results[i].Stdout
				if results[i].Err != nil {
					got = results[i].Err.Name
				}
				if got != want {
					t.Errorf("cell %d gave %q, want %q", i+1, got, want)
				}
			}
		})
	}
}

func TestCrashIsShownAfterRestart(t *testing.T) {
	deaths := map[string]string{
		"import \"sync\"\nvar l interface{ Unlock() } = new(sync.Mutex)\nl.Unlock()":                                           "fatal error: sync: unlock of unlocked mutex, in sync.(*Mutex).Unlock",
		"import (\"os\"; \"time\")\ntime.Sleep(time.Second)\nself, err := os.FindProcess(os.Getpid())\nself.Kill()\nselect {}": "killed from outside",
	}
	if !testing.Short() {
		deaths["s := []any{nil}\ns[0] = s\nfmt.Println(s)"] = "fatal error: stack overflow, in fmt."
	}
	for code, cause := range deaths {
		home := t.TempDir()
		if _, err := inChild(t, childJob{Home: home, Cells: []string{"%interpret", code}}, time.Minute); err == nil {
			t.Fatalf("the process survived %s", code)
		}
		var told []string
		for _, job := range []childJob{{Cells: []string{"1"}, Silent: 1}, {Cells: []string{"1", "2", "3"}, Silent: 1}, {Cells: []string{"1"}}} {
			job.Home = home
			results, err := inChild(t, job, time.Minute)
			if err != nil {
				t.Fatal(err)
			}
			for _, result := range results {
				told = append(told, result.Stderr)
			}
		}
		if !strings.Contains(told[2], cause) || strings.Join(told, "") != told[2] {
			t.Errorf("after %s\nthe cells were told %q", code, told)
		}
	}
}

func TestRedefinedValuesAreReleased(t *testing.T) {
	n := open(t)
	n.run(`import "runtime"
		func live() uint64 { var s runtime.MemStats; runtime.GC(); runtime.ReadMemStats(&s); return s.HeapAlloc >> 20 }
		base := live()`)
	for _, element := range []string{"byte", "int8", "uint8", "bool", "byte", "byte"} {
		n.run("big := make([]" + element + ", 40<<20)\nfunc size(s []" + element + ") int { return len(s) + len(big) }\nsize(big)")
	}
	if got := n.run("int(live()-base) < 60"); got != "true" {
		t.Errorf("the heap has grown by %s MiB, for one value of 40", n.run("live() - base"))
	}
}
