package main

import (
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"
)

// jobVariable tells a child of this program its job, as "KIND ROW".
const jobVariable = "EIGENBOOK_BENCH_JOB"

// selfCommand runs this program again, with the same flags, to do one job.
func selfCommand(kind string, r row) *exec.Cmd {
	child := exec.Command(os.Args[0], os.Args[1:]...)
	child.Env = append(os.Environ(), jobVariable+"="+kind+" "+r.name)
	child.Stdout, child.Stderr = os.Stderr, os.Stderr
	return child
}

func doJob(job string) error {
	kind, name, _ := strings.Cut(job, " ")
	r := rows[slices.IndexFunc(rows, func(r row) bool { return r.name == name })]
	switch kind {
	case "data":
		return r.data.write()
	case "cell":
		return timeCell(r)
	default:
		return timeImport(r)
	}
}

// timeImport times our side as a Go library.
func timeImport(r row) error {
	X, y, err := r.data.read()
	if err != nil {
		return err
	}
	timed := r.ours(X, y)
	warm := timed
	if r.warmRows > 0 {
		warm = r.ours(X.Slice(0, r.warmRows, 0, X.RawMatrix().Cols).(*mat.Dense), y[:r.warmRows])
	}
	if _, err := warm(); err != nil {
		return err
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	best, result, err := bestTime(timed)
	if err != nil {
		return err
	}
	s := side{Seconds: best.Seconds(), stem: cachePath("import")}
	if r.quality != nil {
		if err := writeMatrix(s.stem+".matrix", embeddingOf(result)); err != nil {
			return err
		}
	}
	return s.write()
}

// A call is repeated for the budget, and at least three times unless that takes too long.
const budget, tooLong = 300 * time.Millisecond, 3 * time.Second

// bestTime returns the shortest time of several calls, and the last result.
func bestTime(timed call) (best time.Duration, result any, err error) {
	var times []time.Duration
	for total := time.Duration(0); total < budget || len(times) < 3 && total < tooLong; {
		if len(times) == 0 || times[len(times)-1] > 5*time.Millisecond {
			runtime.GC() // frees the last result, which would count towards the peak
		}
		start := time.Now()
		if result, err = timed(); err != nil {
			return 0, nil, err
		}
		times = append(times, time.Since(start))
		total += times[len(times)-1]
	}
	return slices.Min(times), result, nil
}

func embeddingOf(result any) *mat.Dense {
	if m, ok := result.(mat.Matrix); ok {
		return mat.DenseCopyOf(m)
	}
	return reflect.ValueOf(result).Elem().FieldByName("Embedding").Interface().(*mat.Dense)
}
