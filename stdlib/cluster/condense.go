package cluster

import (
	"math"
	"slices"
)

// A condensed tree follows the data as the density that holds it together rises.
// A branch sheds rows, until it vanishes or splits in two of the least size.
type condensed struct {
	branches []branch // parents first; the first is the whole
	// Each row is shed by one branch, at some density.
	shedBy  []int
	density []float64
}

type branch struct {
	parent int
	birth  float64
	peak   float64 // the greatest finite density at which it loses rows
	// stability sums how long each row stays in the branch.
	stability float64
}

func condense(merges []Merge, minSize int) *condensed {
	n := len(merges) + 1
	size := func(node int) int {
		if node < n {
			return 1
		}
		return merges[node-n].Size
	}
	// Merges of equal height happen at once, whatever their order. So a side
	// counts by the largest piece in which it stands just below that height.
	pieces := make([][2]int, len(merges))
	for m, merge := range merges {
		for side, node := range [2]int{merge.Left, merge.Right} {
			if pieces[m][side] = size(node); node >= n && merges[node-n].Height == merge.Height {
				pieces[m][side] = slices.Max(pieces[node-n][:])
			}
		}
	}

	// These cover the merges too, which hand their state down to their sides.
	t := &condensed{branches: []branch{{}}, shedBy: make([]int, 2*n-1), density: make([]float64, 2*n-1)}
	shed := make([]bool, 2*n-1)
	for m, merge := range slices.Backward(merges) {
		owner, density := t.shedBy[n+m], t.density[n+m]
		if !shed[n+m] {
			density = math.Inf(1)
			if merge.Height > 0 {
				density = merges[n-2].Height / merge.Height
			}
		}
		splits := min(pieces[m][0], pieces[m][1]) >= minSize
		for side, node := range [2]int{merge.Left, merge.Right} {
			t.shedBy[node], t.density[node], shed[node] = owner, density, pieces[m][side] < minSize
			if splits || shed[node] && !shed[n+m] {
				t.branches[owner].lose(size(node), density)
			}
			if splits {
				t.shedBy[node] = len(t.branches)
				t.branches = append(t.branches, branch{parent: owner, birth: density})
			}
		}
	}
	t.shedBy, t.density = t.shedBy[:n], t.density[:n]
	return t
}

func (b *branch) lose(rows int, density float64) {
	if density > b.birth {
		b.stability += float64(rows) * (density - b.birth)
	}
	if !math.IsInf(density, 1) {
		b.peak = max(b.peak, density)
	}
}

// choose returns, for each branch, the chosen one that it is or lies in, or Noise.
// A branch is chosen if it is as stable as the best choice among its descendants.
func (t *condensed) choose(leaves bool) []int {
	below, forks, wins := make([]float64, len(t.branches)), make([]bool, len(t.branches)), make([]bool, len(t.branches))
	for b := len(t.branches) - 1; b > 0; b-- {
		own := t.branches[b]
		wins[b] = !forks[b] || !leaves && own.stability >= below[b]
		below[own.parent] += max(own.stability, below[b])
		forks[own.parent] = true
	}
	chosen := slices.Repeat([]int{Noise}, len(t.branches))
	for b, own := range t.branches {
		if chosen[b] = chosen[own.parent]; chosen[b] == Noise && wins[b] {
			chosen[b] = b
		}
	}
	return chosen
}

// label gives each row its chosen branch, and its density as a share of that branch's peak.
func (t *condensed) label(chosen []int) (labels []int, shares []float64) {
	labels, shares = make([]int, len(t.shedBy)), make([]float64, len(t.shedBy))
	for i, b := range t.shedBy {
		if labels[i] = chosen[b]; labels[i] != Noise {
			shares[i] = min(1, t.density[i]/t.branches[labels[i]].peak)
		}
	}
	return labels, shares
}
