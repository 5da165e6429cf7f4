package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"strconv"
	"strings"
	"time"
)

var (
	//go:embed calls.txt
	callList string
	//go:embed calls.py
	callsScript string
)

// A step of calls.txt prepares one side, or times a call on both.
type step struct {
	Go, Python string
	name, ours string
	Peers      []string
}

// callSteps returns all the preparations, and the calls whose names match a pattern, if any is given.
func callSteps(patterns []string) (steps []step) {
	for line := range strings.Lines(callList) {
		line = strings.TrimSpace(line)
		if code, ok := strings.CutPrefix(line, "go: "); ok {
			steps = append(steps, step{Go: code})
		} else if code, ok := strings.CutPrefix(line, "py: "); ok {
			steps = append(steps, step{Python: code})
		} else if parts := strings.Split(line, " | "); len(parts) > 2 && line[0] != '#' && matchesAny(patterns, parts[0]) {
			steps = append(steps, step{name: parts[0], ours: parts[1], Peers: parts[2:]})
		}
	}
	return steps
}

func matchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if ok, _ := path.Match(pattern, name); ok {
			return true
		}
	}
	return len(patterns) == 0
}

const (
	smallRows, largeRows, mostFewRows = 500, 200_000, 4000
	callBudget                        = 30 * time.Millisecond
)

// timeCalls writes a table of the calls' times, on a small input and a large one.
func timeCalls(out io.Writer, patterns []string) error {
	r, steps := row{data: factors(largeRows, 40)}, callSteps(patterns)
	for _, data := range []dataset{r.data, sales} {
		if _, err := os.Stat(data.labelsFile()); err != nil {
			if err := data.write(); err != nil {
				return err
			}
		}
	}
	var body [][]string
	for _, s := range steps {
		if s.name != "" {
			body = append(body, []string{s.name})
		}
	}
	for _, rows := range []int{smallRows, largeRows} {
		ours, err := timeOurCalls(r.data, rows, steps)
		if err != nil {
			return err
		}
		peers, err := timePeerCalls(r, rows, steps)
		if err != nil {
			return err
		}
		for i, seconds := range ours {
			ratio := fmt.Sprintf("%.2f×", peers[i]/seconds)
			if peers[i] < seconds {
				ratio = "**" + ratio + "**"
			}
			body[i] = append(body[i], formatSeconds(seconds), formatSeconds(peers[i]), ratio)
		}
	}
	writeTable(out, []string{"Call", "Small", "Fastest peer", "Ratio", "Large", "Fastest peer", "Ratio"}, body)
	return nil
}

// callsCell defines what calls.txt expects, and best, which times a call as calls.py does.
const callsCell = `
import ("math"; "runtime"; "strings"; "time")
n, q, sales := %d, %d, %q
X, y := allX.Slice(0, n, 0, 40).(*mat.Dense), allY[:n]
Q, qy := X.Slice(0, q, 0, 40).(*mat.Dense), y[:q]
file := func(name string) string { return %q + name }
check := func(results ...any) { if err, ok := results[len(results)-1].(error); ok { panic(err) } }
best := func(call func()) {
	least, total := time.Hour, time.Duration(0)
	for count := 0; count < 3 && total < 10*%[5]d || total < %[5]d; count++ {
		if count < 3 { runtime.GC() } // frees the last result, as Python does at once
		start := time.Now()
		call()
		least, total = min(least, time.Since(start)), total+time.Since(start)
	}
	fmt.Print(least.Seconds())
}`

func timeOurCalls(data dataset, rows int, steps []step) (times []float64, err error) {
	cells, err := newCellRunner(data)
	if err != nil {
		return nil, err
	}
	defer cells.Close()
	if err := cells.run(fmt.Sprintf(callsCell, rows, min(rows, mostFewRows), salesParquet, cachePath("call-"), callBudget)); err != nil {
		return nil, err
	}
	for _, s := range steps {
		if s.name == "" {
			err = cells.run(s.Go)
		} else if err = cells.run(fmt.Sprintf("best(func() { check(%s) })", s.ours)); err == nil {
			var seconds float64
			seconds, err = strconv.ParseFloat(cells.printed.String(), 64)
			times = append(times, seconds)
		}
		if err != nil {
			return nil, err
		}
	}
	return times, nil
}

func timePeerCalls(r row, rows int, steps []step) (times []float64, err error) {
	child := pythonCommand(callsScript, r, map[string]any{
		"rows": rows, "fewRows": min(rows, mostFewRows), "sales": salesParquet, "folder": cachePath(""), "budget": callBudget.Seconds(), "steps": steps,
	})
	child.Stdout = nil
	text, err := child.Output()
	if err != nil {
		return nil, err
	}
	return times, json.Unmarshal(text, &times)
}
