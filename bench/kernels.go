package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"sync"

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
	// Shows is a MIME type that Timed must show. With none, both sides must print the same.
	Shows string
}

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

func runKernels(r row) (outcome, error) {
	program, err := buildProgram()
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
	err = json.Unmarshal(text, &sides)
	return outcome{row: r, ours: sides[0], peers: sides[1:]}, err
}

var kernelHeader = []string{"Through jupyter_client", "Ours", "ipykernel", "Ratio", "Target", "Idle memory afterwards, ours / ipykernel", "Verdict"}

func (o outcome) kernelComparison() []string {
	peer := o.peers[0]
	ratio, target := peer.Seconds/o.ours.Seconds, cmp.Or(o.row.target, 1)
	verdict := "met"
	if ratio < target {
		verdict = "**misses speed**"
	}
	return []string{
		o.row.title, formatSeconds(o.ours.Seconds), formatSeconds(peer.Seconds), fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("%g×", target),
		memory.Format(o.ours.Idle) + " / " + memory.Format(peer.Idle), verdict,
	}
}
