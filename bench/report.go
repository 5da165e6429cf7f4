package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// report writes one table for the rows with peers, one for kernels, and one for those without.
func report(out io.Writer, outcomes []outcome) {
	fmt.Fprintf(out, "%s/%s, %d cores, %s kernels, %s\n", runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), simd.Double[0].Name, runtime.Version())
	var compared, kernels, alone [][]string
	for _, o := range outcomes {
		if o.row.kernels != nil {
			kernels = append(kernels, o.kernelComparison())
		} else if o.peers == nil {
			alone = append(alone, []string{o.row.title, o.row.data.title, formatSeconds(o.ours.Seconds), formatSeconds(o.cell.Seconds), formatPeak(o.ours)})
		} else {
			compared = append(compared, o.comparison())
		}
	}
	writeTable(out, []string{"Workload", "Ours", "In a cell", "Fastest peer", "Other peers", "Ratio", "Target", "Quality, ours / peer", "Peak memory, ours / peer", "Verdict"}, compared)
	writeTable(out, kernelHeader, kernels)
	fmt.Fprint(out, withoutToolchain(outcomes))
	writeTable(out, []string{"Method", "Data", "Time", "In a cell", "Peak memory"}, alone)
}

func (o outcome) comparison() []string {
	peers := slices.SortedFunc(slices.Values(o.peers), func(a, b side) int { return cmp.Compare(a.Seconds, b.Seconds) })
	fastest := peers[0]
	var times, quality, misses []string
	for _, p := range peers {
		times = append(times, p.Name+" "+formatSeconds(p.Seconds))
	}
	ratio, target := fastest.Seconds/o.ours.Seconds, max(o.row.target, 1)
	if fastest.Seconds < 0.3 {
		target = 1
	}
	if ratio < target {
		misses = append(misses, "speed")
	}
	for i, m := range o.row.quality {
		quality = append(quality, fmt.Sprintf("%s "+m.format+" / "+m.format, m.name, o.ours.Scores[i], fastest.Scores[i]))
		if !m.passes(o.ours.Scores[i], fastest.Scores[i]) {
			misses = append(misses, m.name)
		}
	}
	if o.ours.Peak > fastest.Peak {
		misses = append(misses, "memory")
	}
	verdict := "met"
	if misses != nil {
		verdict = "**misses " + strings.Join(misses, ", ") + "**"
	}
	return []string{
		o.row.title + ", " + o.row.data.title, formatSeconds(o.ours.Seconds), formatSeconds(o.cell.Seconds),
		times[0], strings.Join(times[1:], ", "), fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("%g×", target),
		strings.Join(quality, ", "), formatPeak(o.ours) + " / " + formatPeak(fastest), verdict,
	}
}

// writeTable leaves out the columns that are empty throughout.
func writeTable(out io.Writer, header []string, body [][]string) {
	if len(body) == 0 {
		return
	}
	fmt.Fprintln(out)
	rule := slices.Repeat([]string{"---"}, len(header))
	for _, line := range append([][]string{header, rule}, body...) {
		for j, cell := range line {
			if slices.ContainsFunc(body, func(line []string) bool { return line[j] != "" }) {
				fmt.Fprintf(out, "| %s ", cell)
			}
		}
		fmt.Fprintln(out, "|")
	}
}

func formatSeconds(seconds float64) string {
	switch {
	case seconds == 0:
		return ""
	case seconds < 0.1:
		return fmt.Sprintf("%.3g ms", 1000*seconds)
	default:
		return fmt.Sprintf("%.3g s", seconds)
	}
}

func formatPeak(s side) string {
	if s.Peak == 0 {
		return "unknown"
	}
	return memory.Format(s.Peak)
}

// brief gives a row's times while the others are still running.
func (o outcome) brief() string {
	text := formatSeconds(o.ours.Seconds)
	for _, p := range o.peers {
		text += ", " + p.Name + " " + formatSeconds(p.Seconds)
	}
	return text
}
