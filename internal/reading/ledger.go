package reading

import (
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/column"
)

// proof is how a row's figures compare with a statistic of some other rows.
type proof struct {
	rows     int  // how many those are
	above    bool // they all lie above it
	below    bool
	figures  int
	agreeing int // figures that are the statistic
	digits   int // significant ones, in those
	means    int // others of a total that are the mean, as under rates
	near     int // others that are within a twentieth of the sum
	idle     int // others that prove nothing, as under a column of one year
}

// isWhole reports that every figure is accounted for.
func (p proof) isWhole() bool { return p.agreeing > 0 && p.agreeing+p.means+p.idle == p.figures }

func (p proof) strength() int { return 2*p.agreeing + min(p.near, 1) }

// ledger holds the running sums of a table's samples, as they stand at each
// block of rows that may be summaries.
type ledger struct {
	numeric [][]float64
	samples []int // the other rows
	bounds  []int // how many samples precede each block; also none, and all
	sums    [][]tally
	known   map[question][]float64
}

type tally struct {
	sum     float64
	count   int
	changes int // values that differ from the one before
	opening int // 1 if the first since the last bound is among those
}

type question struct {
	statistic      *statistic
	column, lo, hi int
}

func newLedger(numeric [][]float64, claimed []int) *ledger {
	l := &ledger{numeric: numeric, samples: without(len(numeric[0]), claimed), bounds: []int{0}, known: make(map[question][]float64)}
	for k, row := range claimed {
		l.bounds = append(l.bounds, row-k)
	}
	l.bounds = slices.Compact(append(l.bounds, len(l.samples)))
	for _, values := range numeric {
		sums, last := make([]tally, len(l.bounds)), math.NaN()
		for b := 1; b < len(sums); b++ {
			t := sums[b-1]
			t.opening = 0
			for _, row := range l.samples[l.bounds[b-1]:l.bounds[b]] {
				if v := values[row]; !math.IsNaN(v) {
					if v != last {
						if t.changes++; t.count == sums[b-1].count {
							t.opening = 1
						}
					}
					t.sum, t.count, last = t.sum+v, t.count+1, v
				}
			}
			sums[b] = t
		}
		l.sums = append(l.sums, sums)
	}
	return l
}

// mostGroups is how many groups of rows a subtotal may span.
const mostGroups = 32

// best tries a row against all the samples, and against those above or below it
// as far as each other summary.
func (l *ledger) best(row int, s *statistic) proof {
	preceding, _ := slices.BinarySearch(l.samples, row)
	at, _ := slices.BinarySearch(l.bounds, preceding)
	last := len(l.bounds) - 1
	var best proof
	try := func(lo, hi int, partly bool) {
		if lo >= 0 && hi <= last && !best.isWhole() {
			if p := l.check(row, s, lo, hi); p.isWhole() || partly && (p.strength() > best.strength() || best.figures == 0) {
				best = p
			}
		}
	}
	if s.of == nil { // costs nothing, with running sums
		try(0, at, false)
	}
	try(0, last, true)
	try(at-1, at, at > 0 && l.bounds[at]-l.bounds[at-1] > 1)
	// Among so many trials, part of a row would agree by chance.
	for reach := 1; s == total && reach <= mostGroups; reach++ {
		try(at-reach, at, false)
		try(at, at+reach, reach == 1 && at < last && l.bounds[at+1]-l.bounds[at] > 1)
	}
	return best
}

// check compares a row with a statistic of the samples between two bounds.
func (l *ledger) check(row int, s *statistic, lo, hi int) proof {
	p := proof{rows: l.bounds[hi] - l.bounds[lo]}
	if p.rows == 0 || p.rows == 1 && s != total {
		return p
	}
	p.above, p.below = l.samples[l.bounds[hi]-1] < row, l.samples[l.bounds[lo]] > row
	for j, values := range l.numeric {
		figure := values[row]
		if math.IsNaN(figure) {
			continue
		}
		p.figures++
		from, to := l.sums[j][lo], l.sums[j][hi]
		sum, n := to.sum-from.sum, to.count-from.count
		isMean := n > 0 && roundsTo(sum/float64(n), figure)
		var agrees bool
		switch s {
		case total:
			agrees = addsUp(sum, figure, n) || math.Abs(sum-figure) <= 1e-12*math.Abs(to.sum)
		case mean:
			agrees = isMean
		default:
			agrees = slices.ContainsFunc(l.answer(question{s, j, lo, hi}), func(v float64) bool { return roundsTo(v, figure) })
		}
		switch {
		case n > 1 && isMean && to.changes-from.changes == l.sums[j][lo+1].opening || agrees && figure == 0 && s == total:
			p.idle++
		case agrees:
			digits, _ := digitsOf(figure)
			p.agreeing, p.digits = p.agreeing+1, p.digits+digits
		case s == total && isMean && n > 1:
			p.means++
		case s == total && math.Abs(sum-figure) < math.Abs(figure)/20:
			p.near++
		}
	}
	return p
}

func (l *ledger) answer(q question) []float64 {
	if _, ok := l.known[q]; !ok {
		l.known[q] = nil
		rows := l.samples[l.bounds[q.lo]:l.bounds[q.hi]]
		if values := slices.DeleteFunc(column.Take(l.numeric[q.column], rows, 0), math.IsNaN); len(values) > 0 {
			l.known[q] = q.statistic.of(values)
		}
	}
	return l.known[q]
}
