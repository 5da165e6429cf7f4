package cholesky

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// elimination plays through Gaussian elimination on the pattern of a matrix,
// always taking a variable of least degree, so that the factor stays sparse.
//
// It is the approximate minimum degree method of Amestoy, Davis and Duff. The
// clique that a step leaves among the pivot's neighbours is kept as one list,
// and variables with the same neighbours are merged and then move as one.
type elimination struct {
	variables []variable
	cliques   []clique // one for each step so far
	remaining int
	byDegree  [][]int32 // may also hold variables that have since moved or gone
	least     int       // no variable has a smaller degree
	mark      []int     // by variable
	stamp     int       // the latest value given to a mark
}

type variable struct {
	merged     []int32 // the matrix's rows that it stands for; empty once it is gone
	neighbours []int32 // those not already reached through a clique
	cliques    []int32
	degree     int
	hash       uint32 // of neighbours and cliques
}

type clique struct {
	pivots  []int32 // the rows eliminated in this step
	members []int32 // variables
	size    int     // the rows that the members stand for
	parent  int     // the later clique that took this one in, or noParent
	outside int     // how much of size lies outside the newest clique
	step    int     // when outside was counted
}

const noParent = -1

// minimumDegree returns the steps of the elimination of the symmetric matrix m.
// The last step, which may have no pivots, is the ancestor of all others.
func minimumDegree(ctx context.Context, m *Matrix) ([]clique, error) {
	n := m.Len()
	e := &elimination{variables: make([]variable, n), remaining: n, byDegree: make([][]int32, n), mark: make([]int, n)}
	// A hub would be rescanned in nearly every step, only to be taken last.
	hubDegree := 10 * max(int(math.Sqrt(float64(n))), len(m.Index)/n)
	hubs := clique{parent: noParent}
	for i := range e.variables {
		column, _ := m.Row(i)
		if len(column) > hubDegree {
			hubs.pivots = append(hubs.pivots, int32(i))
			e.remaining--
			continue
		}
		others := slices.DeleteFunc(slices.Clone(column), func(j int32) bool { return int(j) == i })
		e.variables[i] = variable{merged: []int32{int32(i)}, neighbours: others, degree: len(others)}
		e.byDegree[len(others)] = append(e.byDegree[len(others)], int32(i))
	}
	for e.remaining > 0 && ctx.Err() == nil {
		c := e.eliminate(e.takeLeast())
		e.countOutside(c)
		e.updateMembers(c)
		e.mergeTwins(c.members)
		e.requeue(c)
	}
	for index := range e.cliques {
		if c := &e.cliques[index]; c.parent == noParent {
			c.parent = len(e.cliques)
		}
	}
	return append(e.cliques, hubs), ctx.Err()
}

func (e *elimination) takeLeast() *variable {
	for {
		list := e.byDegree[e.least]
		if len(list) == 0 {
			e.least++
			continue
		}
		e.byDegree[e.least] = list[:len(list)-1]
		if v := &e.variables[list[len(list)-1]]; len(v.merged) > 0 && v.degree == e.least {
			return v
		}
	}
}

// eliminate makes the clique of the pivot's neighbours, and marks its members.
func (e *elimination) eliminate(pivot *variable) *clique {
	c := clique{pivots: pivot.merged, parent: noParent}
	pivot.merged = nil
	e.stamp++
	gather := func(list []int32) {
		for _, i := range list {
			if e.mark[i] != e.stamp && len(e.variables[i].merged) > 0 {
				e.mark[i] = e.stamp
				c.members = append(c.members, i)
			}
		}
	}
	gather(pivot.neighbours)
	for _, index := range pivot.cliques {
		if old := &e.cliques[index]; old.parent == noParent {
			gather(old.members)
			old.parent, old.members = len(e.cliques), nil
		}
	}
	*pivot = variable{}
	e.cliques = append(e.cliques, c)
	return &e.cliques[len(e.cliques)-1]
}

// countOutside sets outside in every clique that overlaps c.
func (e *elimination) countOutside(c *clique) {
	step := len(e.cliques)
	for _, i := range c.members {
		v := &e.variables[i]
		for _, index := range v.cliques {
			other := &e.cliques[index]
			if other.step != step {
				other.step, other.outside = step, other.size
			}
			other.outside -= len(v.merged)
		}
	}
}

// updateMembers drops from the lists of c's members whatever c now covers, and
// leaves in degree a bound on their neighbours outside c.
func (e *elimination) updateMembers(c *clique) {
	newest := len(e.cliques) - 1
	for _, i := range c.members {
		v := &e.variables[i]
		outside, hash := 0, uint32(0)
		cliques, neighbours := v.cliques[:0], v.neighbours[:0]
		for _, index := range v.cliques {
			switch other := &e.cliques[index]; {
			case other.parent != noParent:
			case other.outside == 0:
				other.parent, other.members = newest, nil
			default:
				cliques = append(cliques, index)
				outside, hash = outside+other.outside, hash+uint32(index)
			}
		}
		for _, j := range v.neighbours {
			if size := len(e.variables[j].merged); size > 0 && e.mark[j] != e.stamp {
				neighbours = append(neighbours, j)
				outside, hash = outside+size, hash+uint32(j)
			}
		}
		if outside == 0 { // eliminating it along with the pivot adds nothing
			c.pivots = append(c.pivots, v.merged...)
			*v = variable{}
			continue
		}
		v.cliques, v.neighbours = append(cliques, int32(newest)), neighbours
		v.degree, v.hash = min(v.degree, outside), hash
		c.size += len(v.merged)
	}
	e.remaining -= len(c.pivots)
}

// mergeTwins merges the variables that have the same neighbours and cliques.
func (e *elimination) mergeTwins(members []int32) {
	slices.SortFunc(members, func(i, j int32) int { return cmp.Compare(e.variables[i].hash, e.variables[j].hash) })
	for at, i := range members {
		v := &e.variables[i]
		for _, j := range members[at+1:] {
			twin := &e.variables[j]
			if len(v.merged) == 0 || len(twin.merged) > 0 && twin.hash != v.hash {
				break
			}
			// Cliques are listed by age, so equal sets are equal lists.
			if len(twin.merged) > 0 && slices.Equal(v.cliques, twin.cliques) && e.sameVariables(v.neighbours, twin.neighbours) {
				v.merged = append(v.merged, twin.merged...)
				*twin = variable{}
			}
		}
	}
}

func (e *elimination) sameVariables(a, b []int32) bool {
	if len(a) != len(b) {
		return false
	}
	e.stamp++
	for _, i := range a {
		e.mark[i] = e.stamp
	}
	return !slices.ContainsFunc(b, func(i int32) bool { return e.mark[i] != e.stamp })
}

// requeue completes the degrees of c's members.
func (e *elimination) requeue(c *clique) {
	c.members = slices.DeleteFunc(c.members, func(i int32) bool { return len(e.variables[i].merged) == 0 })
	for _, i := range c.members {
		v := &e.variables[i]
		v.degree = min(v.degree+c.size, e.remaining) - len(v.merged)
		e.byDegree[v.degree] = append(e.byDegree[v.degree], i)
		e.least = min(e.least, v.degree)
	}
}
