package neighbors

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/ranking"
)

// A sieve narrows one query's references down by their scores, so that exact
// distances are needed for few more than k.
type sieve struct {
	query      int32
	limit      float32       // no reference with a higher score can be an answer
	candidates []ranking.Key // by the least that each can score
	best       shortlist
}

// newSieves keeps them in the workspace. As garbage, they would double the peak memory.
func (s *sketchedSearch) newSieves(w *workspace, queries []int32) []sieve {
	room := min(2*s.k+32, s.ref.n+1)
	w.candidates, w.sieves = slices.Grow(w.candidates, room*len(queries)), slices.Grow(w.sieves, len(queries))
	space, sieves := w.candidates[:room*len(queries)], w.sieves[:len(queries)]
	for at, i := range queries {
		sieves[at] = sieve{query: i, limit: s.score(s.radius), candidates: space[at*room : at*room : (at+1)*room], best: s.newShortlist()}
	}
	return sieves
}

// sift offers v one row of a tile, given its own bias, and the references with theirs.
func (s *sketchedSearch) sift(v *sieve, own float32, row, bias []float32, refs, hits []int32) {
	for len(row) > 0 {
		// Until there is a limit everything passes, so take little at first.
		n := len(row)
		if v.limit == math.MaxFloat32 {
			n = min(n, cap(v.candidates))
		}
		for _, j := range hits[:below(hits, row[:n], bias, v.limit-own)] {
			s.offer(v, row[j]+bias[j]+own, refs[j])
		}
		row, bias, refs = row[n:], bias[n:], refs[n:]
	}
}

func (s *sketchedSearch) offer(v *sieve, score float32, ref int32) {
	if s.self && ref == v.query || v.best.closedTo(ref) {
		return
	}
	v.candidates = append(v.candidates, ranking.NewKey(score, ref))
	if len(v.candidates) == cap(v.candidates) {
		s.narrow(v)
		// Ties, or gaps too fine for float32, leave many that only exact distances part.
		if len(v.candidates) > (s.k+cap(v.candidates))/2 {
			s.measure(v)
		}
	}
}

// narrow lowers the limit to the most that the k likeliest candidates can score,
// and drops those that must score more.
func (s *sketchedSearch) narrow(v *sieve) {
	if s.k == 0 || len(v.candidates) <= s.k {
		return
	}
	ranking.SelectLeast(v.candidates, s.k)
	var most ranking.Key
	for _, c := range v.candidates[:s.k] {
		most = max(most, ranking.NewKey(c.Score()+s.refSketch.slack[c.Index()], 0))
	}
	v.limit = min(v.limit, most.Score()+s.querySketch.slack[v.query])
	kept := s.k
	for _, c := range v.candidates[s.k:] {
		if c.Score() <= v.limit {
			v.candidates[kept] = c
			kept++
		}
	}
	v.candidates = v.candidates[:kept]
}

// measure moves the candidates to the shortlist by their exact distances.
func (s *sketchedSearch) measure(v *sieve) {
	for _, c := range v.candidates {
		v.best.add(match{s.distance(int(v.query), int(c.Index())), c.Index()})
	}
	v.candidates, v.limit = v.candidates[:0], min(v.limit, s.score(v.best.bound))
}

// finish stores the sieves' answers.
func (s *sketchedSearch) finish(ctx context.Context, sieves []sieve) error {
	var space []match
	for i := range sieves {
		if err := ctx.Err(); err != nil {
			return err
		}
		v := &sieves[i]
		s.narrow(v)
		// In the order of their scores, the matches are nearly sorted already.
		ranking.Sort(v.candidates)
		space = append(space[:0], v.best.matches...)
		for _, c := range v.candidates {
			if m := (match{s.distance(int(v.query), int(c.Index())), c.Index()}); m.distance <= v.best.bound {
				space = append(space, m)
			}
		}
		if err := s.store(int(v.query), space); err != nil {
			return err
		}
		*v = sieve{}
	}
	return nil
}
