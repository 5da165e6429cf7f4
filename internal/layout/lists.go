package layout

import (
	"math"
	"slices"
)

// A viewpoint is a box from which a tree's nodes are judged.
type viewpoint struct {
	center, radius [3]float32
	squaredAngle   float32
}

func (t *tree) viewFrom(b box) (v viewpoint) {
	for c := range v.center {
		v.center[c], v.radius[c] = (b.upper[c]+b.lower[c])/2, (b.upper[c]-b.lower[c])/2
	}
	if v.squaredAngle = 0.5 * 0.5; t.dims == 1 {
		v.squaredAngle = 0.3 * 0.3 // on a line, the errors of all nodes lean the same way
	}
	return v
}

// beyond returns max(0, |offset| − radius).
func beyond(offset, radius float32) float32 {
	gap := math.Float32frombits(math.Float32bits(offset)&^(1<<31)) - radius
	return math.Float32frombits(uint32(max(0, int32(math.Float32bits(gap)))))
}

// The kernel is flat near zero, so a tiny node is one body from any distance.
const blur = 0.1

// A node acts as one body, seen from anywhere in the box, if its diagonal is under
// angle·√(blur + d²). Then its excess is negative.
func (v *viewpoint) excess(squaredDiagonal, squaredDistance float32) float32 {
	return squaredDiagonal - v.squaredAngle*(blur+squaredDistance)
}

// divide appends to distant the large nodes that act as one body and are farther
// than √reach. It returns too the nodes that hold all other points, largest first.
func (t *tree) divide(distant []int32, from box, reach float32) (_, others []int32) {
	const leastLevel = 7 // below it, few nodes are distant, and groups would get them needlessly split
	v, open := t.viewFrom(from), []int32{0}
	for level := t.top(); len(open) > 0; level-- {
		var next []int32
		for _, j := range open {
			node := t.first[level] + j
			var distance float32
			for c, center := range v.center {
				gap := beyond(t.bodies[node][c]-center, v.radius[c])
				distance += gap * gap
			}
			switch isBody := v.excess(t.diagonals[node], distance) < 0; {
			case isBody && distance > reach:
				distant = append(distant, node)
			case isBody || level <= leastLevel:
				others = append(others, node)
			case 2*int(j)+1 < t.width(level-1):
				next = append(next, 2*j, 2*j+1)
			default:
				next = append(next, 2*j)
			}
		}
		open = next
	}
	return distant, others
}

// root lists the node that holds all points.
func (t *tree) root() []int32 { return []int32{int32(len(t.bodies) - 1)} }

// list appends nodes that each act as one body, and between them hold the points
// of the given nodes, which come largest first.
func (t *tree) list(nodes, given []int32, from box) []int32 {
	v := t.viewFrom(from)
	cx, cy, cz, rx, ry, rz := v.center[0], v.center[1], v.center[2], v.radius[0], v.radius[1], v.radius[2]
	// Level by level and without branches: whether a node opens cannot be predicted.
	var space [2][512]int32
	open, next := space[0][:0], space[1][:0]
	for level := t.top(); ; level-- {
		first := t.first[level]
		for ; len(given) > 0 && given[0] >= first; given = given[1:] {
			open = append(open, given[0]-first)
		}
		if level == 0 {
			return append(nodes, open...)
		}
		taken, opened, children := len(nodes), 0, int32(t.width(level-1))
		nodes, next = lengthen(nodes, taken+len(open)), lengthen(next[:0], 2*len(open))
		for _, j := range open {
			b := &t.bodies[first+j]
			dx, dy, dz := beyond(b[0]-cx, rx), beyond(b[1]-cy, ry), beyond(b[2]-cz, rz)
			far := int(math.Float32bits(v.excess(t.diagonals[first+j], dx*dx+dy*dy+dz*dz)) >> 31)
			nodes[taken], next[opened], next[opened+1] = first+j, 2*j, 2*j+1
			if taken, opened = taken+far, opened+2-2*far; 2*j+1 == children {
				opened -= 1 - far // the last node has one child
			}
		}
		nodes, open, next = nodes[:taken], next[:opened], open
	}
}

func lengthen(s []int32, n int) []int32 { return slices.Grow(s, n-len(s))[:n] }
