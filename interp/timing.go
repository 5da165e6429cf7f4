package interp

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/eigenbook/eigenbook/internal/process"
	"github.com/eigenbook/eigenbook/interp/internal/toolchain"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// measured applies measure to the magic's own line if that is whole code, and
// otherwise to the rest of the cell.
func (r *run) measured(argument string, measure func() (lang.Bundle, error)) (lang.Bundle, error) {
	r.keep(argument)
	if strings.TrimSpace(r.cell.Code) == "" {
		return nil, usageError("there is nothing to time: put code after the command, or on the lines below")
	}
	if argument == "" || strings.HasPrefix(argument, "//") || r.IsComplete(argument).Status != lang.Complete {
		return measure()
	}
	return r.inTwo(r.magicEnd, measure)
}

func (r *run) timeOnce(argument string) (lang.Bundle, error) {
	return r.measured(argument, func() (lang.Bundle, error) {
		start, cpu := time.Now(), process.CPUTime()
		result, err := r.magicsThenCode()
		if err == nil {
			r.printf("Wall time: %s, CPU time: %s\n", spellSeconds(time.Since(start).Seconds()), spellSeconds((process.CPUTime() - cpu).Seconds()))
		}
		return result, err
	})
}

func (r *run) timeOften(argument string) (lang.Bundle, error) {
	return r.measured(argument, func() (lang.Bundle, error) {
		outerTier, watch := r.tier, new(stopwatch)
		defer func() { r.tier, r.stopwatch = outerTier, nil }()
		// Repeated code gets compiled anyway, and that must not happen half way through.
		if _, err := toolchain.Find(); err == nil && r.tier == whenHot {
			r.tier = always
		}
		r.stopwatch = watch
		if _, err := r.magicsThenCode(); err != nil {
			return nil, err
		}
		if len(watch.samples) == 0 {
			return nil, usageError("there is nothing to time: %timeit needs Go statements that run to their end")
		}
		slices.Sort(watch.samples)
		n := len(watch.samples)
		r.printf("%s per loop (median of %d runs of %d; from %s to %s)\n", spellSeconds(watch.samples[n/2]), n, watch.loops,
			spellSeconds(watch.samples[0]), spellSeconds(watch.samples[n-1]))
		return nil, nil
	})
}

// stopwatch deals out batches of loops, which grow until one is long enough to time.
type stopwatch struct {
	loops   int
	started time.Time
	samples []float64 // seconds per loop
	spent   time.Duration
}

const (
	shortestBatch           = 50 * time.Millisecond
	fewestRuns, mostRuns    = 3, 7
	patienceBeyondTheFewest = 5 * time.Second
)

// nextBatch ends a batch, and returns the size of the next, or zero to stop.
func (w *stopwatch) nextBatch() int {
	took := time.Since(w.started)
	switch {
	case w.loops == 0:
		w.loops = 1
	case w.samples == nil && took < shortestBatch/5:
		w.loops *= 10
	case w.samples == nil && took < shortestBatch:
		w.loops *= int(shortestBatch/took) + 1
	default:
		w.samples = append(w.samples, took.Seconds()/float64(w.loops))
		w.spent += took
		if n := len(w.samples); n == mostRuns || n >= fewestRuns && w.spent > patienceBeyondTheFewest {
			return 0
		}
	}
	w.started = time.Now()
	return w.loops
}

// spellSeconds gives three digits in the unit that suits.
func spellSeconds(seconds float64) string {
	value, unit := seconds, "s"
	for _, smaller := range []string{"ms", "µs", "ns"} {
		if value < 0.9995 && value > 0 {
			value, unit = value*1000, smaller
		}
	}
	decimals := 2 - int(math.Log10(max(value, 1)))
	return strconv.FormatFloat(value, 'f', max(decimals, 0), 64) + " " + unit
}
