package neighbors

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

// cells divides the references among about √n centres found by k-means.
type cells struct {
	refs    *sketch
	metric  Metric
	centers sketch // whose biases are half their squared lengths
	probes  int    // how many cells a query visits

	members [][]int32 // each cell's references
	codes   []code    // of each cell, or nil if they are compared as sketched
	slack   []float32 // of each reference's scores
}

func (c *cells) count() int { return c.centers.rows.Rows }

// newCells returns cells that are yet to be filled. Their probes give the wanted
// recall, unless they would hold more rows than the budget.
func (s *sketchedSearch) newCells(ctx context.Context, random *rand.Rand, budget int) (*cells, error) {
	// Rough centres serve nearly as well as converged ones.
	const rowsPerCenter, rounds = 48, 2
	count := int(math.Sqrt(float64(s.ref.n)))
	training := sample(random, s.ref.n, min(s.ref.n, rowsPerCenter*count))
	c := &cells{refs: s.refSketch, metric: s.metric}
	c.centers = sketch{rows: linalg.New[float32](count, c.refs.rows.Stride), bias: make([]float32, count)}
	c.centers.rows.Cols = c.refs.rows.Cols
	c.recenter(training, slices.Collect(slices.Chunk(ranking.Identity(count), 1)))
	for range rounds {
		homes, err := c.route(ctx, c.refs, training, 1)
		if err != nil {
			return nil, err
		}
		c.recenter(training, homes.byHome(count))
	}
	truth, err := s.sampleTruth(ctx, random)
	if err != nil {
		return nil, err
	}
	// The rows that placed the centres are shared more evenly than others will be.
	census, err := c.route(ctx, c.refs, sample(random, s.ref.n, min(s.ref.n, 8*count)), 1)
	if err != nil {
		return nil, err
	}
	c.probes, err = c.probesFor(ctx, s.querySketch, truth, census, float64(budget)/float64(s.ref.n))
	return c, err
}

// recenter moves each centre to the mean of its members, which are places in rows.
func (c *cells) recenter(rows []int32, members [][]int32) {
	_ = parallel.For(context.Background(), len(members), 8, func(lo, hi int) {
		for cell := lo; cell < hi; cell++ {
			if len(members[cell]) == 0 {
				continue
			}
			center, share := c.centers.rows.Row(cell), 1/float32(len(members[cell]))
			clear(center)
			for _, at := range members[cell] {
				for col, v := range c.refs.rows.Row(int(rows[at])) {
					center[col] += share * v
				}
			}
			c.centers.bias[cell] = 0
			for _, v := range center {
				c.centers.bias[cell] += v * v / 2
			}
		}
	})
}

// probesFor returns how many nearest cells hold enough of the true neighbours, or
// else the given share of all rows, of which the census routes a sample.
func (c *cells) probesFor(ctx context.Context, queries *sketch, t truth, census routes, share float64) (probes int, err error) {
	homes, err := c.route(ctx, c.refs, t.Index, 1)
	if err != nil {
		return 0, err
	}
	sizes := census.byHome(c.count())
	found, met, place := make([]int, c.count()), make([]int, c.count()), make([]int, c.count())
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	c.rank(w, queries, t.queries, c.count(), func(at int, nearest []ranking.Key) {
		slices.Sort(nearest)
		for p, cell := range nearest {
			place[cell.Index()] = p
			met[p] += len(sizes[cell.Index()])
		}
		for _, home := range homes.cells[t.Start[at]:t.Start[at+1]] {
			found[place[home]]++
		}
	})
	toFind, toMeet := wantedRecall*float64(len(t.Index)), share*float64(len(census.rows)*len(t.queries))
	for ; toFind > 0 && (toMeet > 0 || probes < 2); probes++ {
		toFind, toMeet = toFind-float64(found[probes]), toMeet-float64(met[probes])
	}
	return probes, nil
}

// rank calls visit for each of the rows, with its place in the list and so many
// of its nearest cells, unsorted.
func (c *cells) rank(w *workspace, k *sketch, rows []int32, wanted int, visit func(at int, nearest []ranking.Key)) {
	count, halves := c.count(), c.centers.bias
	nearest, hits := make([]ranking.Key, 0, count), make([]int32, count+lanes)
	step := min(tileRows, len(w.tile)/count)
	for first := 0; first < len(rows); first += step {
		part := rows[first:min(first+step, len(rows))]
		tile := linalg.Wrap(len(part), count, w.tile[:])
		linalg.GemmSerial(-1, k.gather(&w.queries, part), c.centers.rows.T(), 0, tile)
		for at, i := range part {
			// Each run of cells lowers the limit for the next, which is longer.
			row, own, limit := tile.Row(at), k.halfSquare(i), float32(math.MaxFloat32)
			nearest = nearest[:0]
			for lo, hi := 0, min(2*wanted+6, count); lo < count; lo, hi = hi, min(4*hi, count) {
				for _, j := range hits[:below(hits, row[lo:hi], halves[lo:], limit)] {
					cell := int32(lo) + j
					nearest = append(nearest, ranking.NewKey(row[cell]+halves[cell]+own, cell))
				}
				ranking.SelectLeast(nearest, wanted)
				nearest = nearest[:wanted]
				farthest := slices.Max(nearest).Index()
				limit = row[farthest] + halves[farthest]
			}
			visit(first+at, nearest)
		}
	}
}

// routes lists as many cells for each of some rows. Its home, the nearest, comes
// first, and then the rest of the nearest few.
type routes struct {
	rows   []int32
	length int
	cells  []uint16 // there are fewer than 2¹⁶, for fewer than 2³¹ rows
}

func (r routes) of(at int) []uint16 { return r.cells[at*r.length:][:r.length] }
func (r routes) nearestFew() int    { return 1 + r.length/6 }

// byHome returns for each cell the places, in the list, of the rows whose home it is.
func (r routes) byHome(count int) [][]int32 {
	groups := make([][]int32, count)
	for at := range r.rows {
		home := r.of(at)[0]
		groups[home] = append(groups[home], int32(at))
	}
	return groups
}

func (c *cells) route(ctx context.Context, k *sketch, rows []int32, length int) (routes, error) {
	r := routes{rows, length, make([]uint16, len(rows)*length)}
	return r, parallel.For(ctx, len(rows), tileRows, func(lo, hi int) {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		c.rank(w, k, rows[lo:hi], length, func(at int, nearest []ranking.Key) {
			ranking.SelectLeast(nearest, r.nearestFew())
			ranking.SelectLeast(nearest[:r.nearestFew()], 1)
			for p, cell := range nearest {
				r.of(lo + at)[p] = uint16(cell.Index())
			}
		})
	})
}

// fill puts the references in their cells, given the routes of them all.
func (c *cells) fill(ctx context.Context, r routes) error {
	c.members, c.slack = r.byHome(c.count()), c.refs.slack
	if !suitsCodes(c.metric, c.refs.rows.Cols) {
		return nil
	}
	c.codes, c.slack = make([]code, c.count()), slices.Clone(c.slack)
	return parallel.For(ctx, c.count(), 1, func(cell, _ int) {
		c.codes[cell] = newCode(c.refs, c.members[cell], c.centers.padded(cell), c.slack)
	})
}

// fillAnew is fill for references whose routes are not known.
func (c *cells) fillAnew(ctx context.Context) error {
	homes, err := c.route(ctx, c.refs, c.refs.every, 1)
	if err != nil {
		return err
	}
	return c.fill(ctx, homes)
}
