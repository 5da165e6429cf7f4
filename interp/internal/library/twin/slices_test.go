package twin

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	twincmp "github.com/eigenbook/eigenbook/interp/internal/library/twin/cmp"
	twinmaps "github.com/eigenbook/eigenbook/interp/internal/library/twin/maps"
	twin "github.com/eigenbook/eigenbook/interp/internal/library/twin/slices"
)

type floats = []float64

// trial is one set of arguments, which may overlap or be out of range.
type trial struct {
	array, s, other floats
	i, j            int
	x, y            float64
	log             func(...any)
}

func newTrial(seed uint64, log func(...any)) trial {
	random := rand.New(rand.NewPCG(seed, 4))
	number := func() float64 {
		if random.IntN(12) == 0 {
			return []float64{math.NaN(), math.Copysign(0, -1)}[random.IntN(2)]
		}
		return float64(random.IntN(9)) / 2
	}
	array := make(floats, []int{0, 3, 12, 70}[random.IntN(4)])
	for i := range array {
		array[i] = number()
	}
	if random.IntN(3) == 0 {
		slices.Sort(array)
	}
	cut := func() int { return random.IntN(len(array) + 1) }
	c := trial{array: array, s: array[:cut()], x: number(), y: number(), log: log}
	end := cut()
	c.other = array[random.IntN(2)*random.IntN(end+1) : end]
	c.i, c.j = random.IntN(len(c.s)+3)-1, random.IntN(len(c.s)+3)-1
	if random.IntN(20) == 0 {
		c.s = nil
	}
	return c
}

func (c trial) slice(s floats) { c.log(s, s == nil, cap(s)) }

// order ties many elements, so that an unstable sort shows how it works.
func (c trial) order(a, b float64) int { return cmp.Compare(math.Floor(a), math.Floor(b)) }
func (c trial) near(a, b float64) bool { c.log(a, b); return math.Abs(a-b) < 1 }
func (c trial) large(a float64) bool   { c.log(a); return a > c.x }

func (c trial) table(s floats) map[int]float64 { return maps.Collect(slices.All(s)) }

func (c trial) pairs(seq iter.Seq2[int, float64]) {
	for i, v := range seq {
		if c.log(i, v); i == c.i {
			break
		}
	}
}

// same calls a twin and its original alike, and compares their results, panics and effects.
func same[F any](t *testing.T, name string, twin, original F, use func(trial, F)) {
	t.Helper()
	for seed := range uint64(300) {
		run := func(f F) string {
			return outcome(func(log func(...any)) {
				c := newTrial(seed, log)
				use(c, f)
				log(c.array)
			})
		}
		if got, want := run(twin), run(original); got != want {
			t.Errorf("%s, seed %d: got\n%s\nwant\n%s", name, seed, got, want)
			return
		}
	}
}

func TestSlicesActAsTheOriginals(t *testing.T) {
	type (
		order = func(a, b float64) int
		test  = func(float64) bool
		seq   = iter.Seq[float64]
	)
	edit := func(c trial, f func(floats) floats) { c.slice(f(c.s)) }
	same(t, "Clone", twin.Clone[floats], slices.Clone[floats], edit)
	same(t, "Clip", twin.Clip[floats], slices.Clip[floats], edit)
	same(t, "Compact", twin.Compact[floats], slices.Compact[floats], edit)
	counted := func(c trial, f func(floats, int) floats) { c.slice(f(c.s, c.i)) }
	same(t, "Grow", twin.Grow[floats], slices.Grow[floats], counted)
	same(t, "Repeat", twin.Repeat[floats], slices.Repeat[floats], counted)
	same(t, "Concat", twin.Concat[floats], slices.Concat[floats], func(c trial, f func(...floats) floats) { c.slice(f(c.s, nil, c.other)) })
	same(t, "Insert", twin.Insert[floats], slices.Insert[floats], func(c trial, f func(floats, int, ...float64) floats) { c.slice(f(c.s, c.i, c.other...)) })
	same(t, "Delete", twin.Delete[floats], slices.Delete[floats], func(c trial, f func(floats, int, int) floats) { c.slice(f(c.s, c.i, c.j)) })
	same(t, "Replace", twin.Replace[floats], slices.Replace[floats], func(c trial, f func(floats, int, int, ...float64) floats) {
		c.slice(f(c.s, c.i, min(c.j, len(c.s)), c.other...))
	})
	same(t, "DeleteFunc", twin.DeleteFunc[floats], slices.DeleteFunc[floats], func(c trial, f func(floats, test) floats) { c.slice(f(c.s, c.large)) })
	same(t, "CompactFunc", twin.CompactFunc[floats], slices.CompactFunc[floats], func(c trial, f func(floats, func(a, b float64) bool) floats) { c.slice(f(c.s, c.near)) })

	inPlace := func(c trial, f func(floats)) { f(c.s) }
	same(t, "Reverse", twin.Reverse[floats], slices.Reverse[floats], inPlace)
	same(t, "Sort", twin.Sort[floats], slices.Sort[floats], inPlace)
	sorting := func(c trial, f func(floats, order)) {
		f(c.s, func(a, b float64) int { c.log(a, b); return c.order(a, b) })
	}
	same(t, "SortFunc", twin.SortFunc[floats], slices.SortFunc[floats], sorting)
	same(t, "SortStableFunc", twin.SortStableFunc[floats], slices.SortStableFunc[floats], sorting)
	same(t, "IsSorted", twin.IsSorted[floats], slices.IsSorted[floats], func(c trial, f func(floats) bool) { c.log(f(c.s)) })
	collecting := func(c trial, f func(seq) floats) { c.log(f(twin.Values(c.s)), f(twin.Values(c.s)) == nil) }
	same(t, "Collect", twin.Collect[float64], slices.Collect[float64], collecting)
	same(t, "Sorted", twin.Sorted[float64], slices.Sorted[float64], collecting)
	sorted := func(c trial, f func(seq, order) floats) { c.log(f(slices.Values(c.s), c.order)) }
	same(t, "SortedFunc", twin.SortedFunc[float64], slices.SortedFunc[float64], sorted)
	same(t, "SortedStableFunc", twin.SortedStableFunc[float64], slices.SortedStableFunc[float64], sorted)

	extreme := func(c trial, f func(floats) float64) { c.log(f(c.s)) }
	same(t, "Min", twin.Min[floats], slices.Min[floats], extreme)
	same(t, "Max", twin.Max[floats], slices.Max[floats], extreme)
	extremeBy := func(c trial, f func(floats, order) float64) { c.log(f(c.s, c.order)) }
	same(t, "MinFunc", twin.MinFunc[floats], slices.MinFunc[floats], extremeBy)
	same(t, "MaxFunc", twin.MaxFunc[floats], slices.MaxFunc[floats], extremeBy)
	same(t, "Index", twin.Index[floats], slices.Index[floats], func(c trial, f func(floats, float64) int) { c.log(f(c.s, c.x)) })
	same(t, "Contains", twin.Contains[floats], slices.Contains[floats], func(c trial, f func(floats, float64) bool) { c.log(f(c.s, c.x)) })
	same(t, "IndexFunc", twin.IndexFunc[floats], slices.IndexFunc[floats], func(c trial, f func(floats, test) int) { c.log(f(c.s, c.large)) })
	same(t, "ContainsFunc", twin.ContainsFunc[floats], slices.ContainsFunc[floats], func(c trial, f func(floats, test) bool) { c.log(f(c.s, c.large)) })
	same(t, "BinarySearch", twin.BinarySearch[floats], slices.BinarySearch[floats], func(c trial, f func(floats, float64) (int, bool)) { c.log(f(c.s, c.x)) })
	same(t, "BinarySearchFunc", twin.BinarySearchFunc[floats, float64, float64], slices.BinarySearchFunc[floats, float64, float64],
		func(c trial, f func(floats, float64, order) (int, bool)) { c.log(f(c.s, c.x, c.order)) })
	same(t, "Equal", twin.Equal[floats], slices.Equal[floats], func(c trial, f func(a, b floats) bool) { c.log(f(c.s, c.other), f(c.s, c.s)) })
	same(t, "EqualFunc", twin.EqualFunc[floats, floats], slices.EqualFunc[floats, floats],
		func(c trial, f func(a, b floats, same func(x, y float64) bool) bool) { c.log(f(c.s, c.other, c.near)) })
	same(t, "Compare", twin.Compare[floats], slices.Compare[floats], func(c trial, f func(a, b floats) int) { c.log(f(c.s, c.other)) })

	ranging := func(c trial, f func(floats) iter.Seq2[int, float64]) { c.pairs(f(c.s)) }
	same(t, "All", twin.All[floats], slices.All[floats], ranging)
	same(t, "Backward", twin.Backward[floats], slices.Backward[floats], ranging)
	same(t, "Chunk", twin.Chunk[floats], slices.Chunk[floats], func(c trial, f func(floats, int) iter.Seq[floats]) {
		for piece := range f(c.s, c.i) {
			c.slice(piece)
		}
	})
}

func TestCmpAndMapsActAsTheOriginals(t *testing.T) {
	type table = map[int]float64
	same(t, "Less", twincmp.Less[float64], cmp.Less[float64], func(c trial, f func(a, b float64) bool) { c.log(f(c.x, c.y), f(c.x, c.x)) })
	same(t, "Compare", twincmp.Compare[float64], cmp.Compare[float64], func(c trial, f func(a, b float64) int) { c.log(f(c.x, c.y), f(c.x, c.x)) })
	same(t, "Or", twincmp.Or[float64], cmp.Or[float64], func(c trial, f func(...float64) float64) { c.log(f(c.s...)) })

	same(t, "Equal", twinmaps.Equal[table, table], maps.Equal[table, table], func(c trial, f func(a, b table) bool) {
		c.log(f(c.table(c.s), c.table(c.other)), f(c.table(c.s), c.table(c.s)))
	})
	same(t, "Keys", twinmaps.Keys[table], maps.Keys[table], func(c trial, f func(table) iter.Seq[int]) { c.log(slices.Sorted(f(c.table(c.s)))) })
	same(t, "Values", twinmaps.Values[map[int]string], maps.Values[map[int]string], func(c trial, f func(map[int]string) iter.Seq[string]) {
		c.log(slices.Sorted(f(map[int]string{c.i: fmt.Sprint(c.x), c.j: fmt.Sprint(c.y)})))
	})
	same(t, "Collect", twinmaps.Collect[int, float64], maps.Collect[int, float64], func(c trial, f func(iter.Seq2[int, float64]) table) {
		c.log(f(twinmaps.All(c.table(c.s))), c.table(c.s))
	})
	same(t, "DeleteFunc", twinmaps.DeleteFunc[table], maps.DeleteFunc[table], func(c trial, f func(table, func(int, float64) bool)) {
		m := c.table(c.s)
		f(m, func(i int, v float64) bool { return i == c.i || v > c.x })
		c.log(m)
	})
}
