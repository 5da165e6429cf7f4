package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"sync"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/internal/memory"
)

//go:embed kernels.py
var kernelsScript string

// kernelTask is a row that jupyter_client times in our kernel and in ipykernel,
// from sending a cell until both its reply and its idle status have come.
// The two take turns, and each gets the median of its times.
type kernelTask struct {
	Ours, Peer cells
	Kernels    int  // fresh kernels for each side
	Setups     int  // times that each kernel runs Setup
	Repeats    int  // times that each kernel then runs Timed
	FromStart  bool // the clock starts before the kernel does
	// NoToolchain gives our side a program built without cgo, and an empty PATH.
	NoToolchain bool
	// Program, if set, is our side as a Go program. It is timed too, and so is a second run of our cell.
	Program string
	// Shows is a MIME type that Timed must show. With none, both sides must print the same.
	Shows string
	// Slides times, in place of a cell, a new value of Setup's logarithmic slider until its PNG has come.
	Slides bool
	// Within, if set, is the most seconds that our side may take.
	Within float64
}

// noTarget marks a row that is only reported.
const noTarget = -1

// cells are a side's code, in which {i} stands for a number that is new each time.
type cells struct{ Setup, Timed string }

func kernelRow(name, title string, target float64, task kernelTask) row {
	return row{name: name, title: title, data: dataset{title: "through jupyter_client"}, target: target, kernels: &task}
}

// buildProgram builds eigenbook as `go install` would, unless EIGENBOOK_BINARY names one.
var buildProgram = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("EIGENBOOK_BINARY"); path != "" {
		return path, nil
	}
	build := exec.Command("go", "build", "-o", cachePath("eigenbook.exe"), "github.com/eigenbook/eigenbook")
	build.Stderr = os.Stderr
	return cachePath("eigenbook.exe"), build.Run()
})

// buildPortable builds eigenbook as the release archives have it.
var buildPortable = sync.OnceValues(func() (string, error) {
	path := cachePath("eigenbook-portable.exe")
	build := exec.Command("go", "build", "-o", path, "github.com/eigenbook/eigenbook")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return path, build.Run()
})

func runKernels(r row) (outcome, error) {
	build := buildProgram
	if r.kernels.NoToolchain {
		build = buildPortable
	}
	program, err := build()
	if err != nil {
		return outcome{}, fmt.Errorf("building eigenbook: %w", err)
	}
	child := scriptCommand(kernelsScript, map[string]any{"program": program, "task": r.kernels})
	child.Stdout = nil
	text, err := child.Output()
	if err != nil {
		return outcome{}, err
	}
	var sides [2]side
	if err := json.Unmarshal(text, &sides); err != nil {
		return outcome{}, err
	}
	o := outcome{row: r, ours: sides[0], peers: sides[1:]}
	if r.kernels.Program != "" {
		o.program, err = timeProgram(r.kernels.Program)
	}
	return o, err
}

// timeProgram returns the best time in seconds of what go build makes of some source.
func timeProgram(source string) (best float64, err error) {
	path := cachePath("program.go")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		return 0, err
	}
	if output, err := exec.Command("go", "build", "-o", path+".exe", path).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%w: %s", err, output)
	}
	best = math.Inf(1)
	for range 3 {
		start := time.Now()
		if err := exec.Command(path + ".exe").Run(); err != nil {
			return 0, err
		}
		best = min(best, time.Since(start).Seconds())
	}
	return best, nil
}

var kernelHeader = []string{
	"Through jupyter_client", "Ours", "ipykernel", "Ratio", "Target", "Once built / go build", "Idle memory afterwards, ours / ipykernel", "Verdict",
}

func (o outcome) kernelComparison() []string {
	peer := o.peers[0]
	ratio, target := peer.Seconds/o.ours.Seconds, cmp.Or(o.row.target, 1)
	verdict := "met"
	if within := o.row.kernels.Within; ratio < target || within > 0 && o.ours.Seconds > within {
		verdict = "**misses speed**"
	}
	built, aim := "", fmt.Sprintf("%g×", target)
	if o.program > 0 {
		const slowest = 1.5
		built = fmt.Sprintf("%s / %s = %.2f", formatSeconds(o.ours.Again), formatSeconds(o.program), o.ours.Again/o.program)
		if o.ours.Again > slowest*o.program {
			verdict = "**misses speed**"
		}
	}
	if o.row.target == noTarget {
		aim, verdict = "", ""
	}
	return []string{
		o.row.title, formatSeconds(o.ours.Seconds), formatSeconds(peer.Seconds), fmt.Sprintf("%.2f×", ratio), aim, built,
		memory.Format(o.ours.Idle) + " / " + memory.Format(peer.Idle), verdict,
	}
}

// withoutToolchain gives the geometric mean of the ratios of those rows, or "" if there are none.
func withoutToolchain(outcomes []outcome) string {
	var ratios []float64
	for _, o := range outcomes {
		if o.row.kernels != nil && o.row.kernels.NoToolchain {
			ratios = append(ratios, o.peers[0].Seconds/o.ours.Seconds)
		}
	}
	if ratios == nil {
		return ""
	}
	return fmt.Sprintf("\nWith no toolchain, the geometric mean of %d ratios is %.2f×. The target is 3×.\n", len(ratios), stat.GeometricMean(ratios, nil))
}
