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
	*sketchedSearch
	centers linalg.Matrix[float32]
	halves  []float32 // half of each centre's squared length
	home    []int32   // each reference's cell
	members [][]int32 // each cell's references
	queries []int32   // all queries, in order of their nearest cell
}

func (c *cells) count() int { return c.centers.Rows }

func (s *sketchedSearch) newCells(ctx context.Context, random *rand.Rand) (*cells, error) {
	// Rough centres serve nearly as well as converged ones.
	const rowsPerCenter, rounds = 24, 4
	count := int(math.Sqrt(float64(s.ref.n)))
	training := sample(random, s.ref.n, min(s.ref.n, rowsPerCenter*count))
	c := &cells{sketchedSearch: s, centers: linalg.Clone(s.refSketch.gather(new([]float32), training[:count])), halves: make([]float32, count)}
	c.recenter(nil)
	for range rounds {
		_, members, err := c.assign(ctx, s.refSketch, training)
		if err != nil {
			return nil, err
		}
		c.recenter(members)
	}
	var err error
	if c.home, c.members, err = c.assign(ctx, s.refSketch, s.refSketch.every); err != nil {
		return nil, err
	}
	queries := c.members
	if !s.self {
		_, queries, err = c.assign(ctx, s.querySketch, s.querySketch.every)
	}
	c.queries = slices.Concat(queries...)
	return c, err
}

// recenter moves each centre that has members to their mean.
func (c *cells) recenter(members [][]int32) {
	for cell := range c.count() {
		center := c.centers.Row(cell)
		if members != nil && len(members[cell]) > 0 {
			clear(center)
			share := 1 / float32(len(members[cell]))
			for _, i := range members[cell] {
				for col, v := range c.refSketch.rows.Row(int(i)) {
					center[col] += share * v
				}
			}
		}
		c.halves[cell] = 0
		for _, v := range center {
			c.halves[cell] += v * v / 2
		}
	}
}

// rank calls visit for each of the rows, with its place in the list and all the
// cells, unsorted, with scores that rise with the distance to their centres.
func (c *cells) rank(w *workspace, k *sketch, rows []int32, visit func(at int, cells []ranking.Key)) {
	ranked := make([]ranking.Key, c.count())
	step := min(tileRows, len(w.tile)/c.count())
	for lo := 0; lo < len(rows); lo += step {
		part := rows[lo:min(lo+step, len(rows))]
		tile := linalg.Wrap(len(part), c.count(), w.tile[:])
		linalg.GemmSerial(-1, k.gather(&w.queries, part), c.centers.T(), 0, tile)
		for at := range part {
			row, least := tile.Row(at), float32(math.MaxFloat32)
			for cell, half := range c.halves {
				if row[cell] += half; row[cell] < least {
					least = row[cell]
				}
			}
			for cell, score := range row {
				ranked[cell] = ranking.NewKey(score-least, int32(cell))
			}
			visit(lo+at, ranked)
		}
	}
}

// assign returns each row's nearest cell, and each cell's rows.
func (c *cells) assign(ctx context.Context, k *sketch, rows []int32) (home []int32, members [][]int32, err error) {
	home, members = make([]int32, len(rows)), make([][]int32, c.count())
	err = parallel.For(ctx, len(rows), tileRows, func(lo, hi int) {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		c.rank(w, k, rows[lo:hi], func(at int, cells []ranking.Key) { home[lo+at] = slices.Min(cells).Index() })
	})
	for at, cell := range home {
		members[cell] = append(members[cell], rows[at])
	}
	return home, members, err
}

// probesFor returns how many nearest cells hold enough of the true neighbours.
func (c *cells) probesFor(t truth) (probes int) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	found, place := make([]int, c.count()), make([]int, c.count())
	c.rank(w, c.querySketch, t.queries, func(at int, cells []ranking.Key) {
		slices.Sort(cells)
		for p, cell := range cells {
			place[cell.Index()] = p
		}
		index, _ := t.Row(at)
		for _, j := range index {
			found[place[c.home[j]]]++
		}
	})
	for total := 0; float64(total) < wantedRecall*float64(len(t.Index)); probes++ {
		total += found[probes]
	}
	return probes
}

// probe answers each query from the rows of its nearest cells.
func (c *cells) probe(ctx context.Context, probes int) error {
	// A large batch fills tiles with the queries that share a cell, but
	// each holds a sieve.
	batch := min(8192, max(tileRows, 1<<20/c.k), parallel.Blocks(len(c.queries), 4*parallel.Workers()))
	return eachBlock(ctx, len(c.queries), batch, func(lo, hi int) error {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		sieves := c.newSieves(c.queries[lo:hi])
		// Home cells come first, since they tighten the sieves most.
		visitors := make([][]*sieve, 2*c.count())
		c.rank(w, c.querySketch, c.queries[lo:hi], func(at int, cells []ranking.Key) {
			cells = c.nearest(cells, probes)
			home := slices.Min(cells)
			for _, cell := range cells {
				turn := int(cell.Index())
				if cell != home {
					turn += c.count()
				}
				visitors[turn] = append(visitors[turn], &sieves[at])
			}
		})
		for turn, group := range visitors {
			if err := c.compare(ctx, w, group, c.members[turn%c.count()]); err != nil {
				return err
			}
		}
		return c.finish(ctx, sieves)
	})
}

// nearest returns the given number of nearest cells, or more if they hold too
// few rows to fill a list.
func (c *cells) nearest(cells []ranking.Key, probes int) []ranking.Key {
	for ; ; probes = min(2*probes, len(cells)) {
		ranking.SelectLeast(cells, probes)
		rows := 0
		for _, cell := range cells[:probes] {
			rows += len(c.members[cell.Index()])
		}
		if rows > c.k {
			return cells[:probes]
		}
	}
}
