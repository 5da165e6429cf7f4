package main

// unseenLoops were written after the portable tier had been tuned, and it has not been tuned to them.
var unseenLoops = []loop{
	{name: "sieve", title: "Sieve of Eratosthenes to N", hot: 40_000_000, cool: 5_000_000, body: `
composite, count := make([]bool, N+1), 0
for i := 2; i <= N; i++ {
	if !composite[i] {
		count++
		for j := i * i; j <= N; j += i {
			composite[j] = true
		}
	}
}
fmt.Println(count)`, python: `
def main(n):
    composite, count = [False] * (n + 1), 0
    for i in range(2, n + 1):
        if not composite[i]:
            count += 1
            for j in range(i * i, n + 1, i):
                composite[j] = True
    print(count)
main(N)`},

	{name: "edits", title: "Edit distance of two texts of N letters", hot: 5000, cool: 1500, functions: `
func distance(a, b string) int {
	above, row := make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range above {
		above[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			cost := 1
			if a[i-1] == b[j-1] {
				cost = 0
			}
			row[j] = min(above[j]+1, row[j-1]+1, above[j-1]+cost)
		}
		above, row = row, above
	}
	return above[len(b)]
}`, body: `fmt.Println(distance(strings.Repeat("kitte", N/5), strings.Repeat("sitting it", N/10)))`, python: `
def distance(a, b):
    above, row = list(range(len(b) + 1)), [0] * (len(b) + 1)
    for i in range(1, len(a) + 1):
        row[0] = i
        for j in range(1, len(b) + 1):
            cost = 0 if a[i - 1] == b[j - 1] else 1
            row[j] = min(above[j] + 1, row[j - 1] + 1, above[j - 1] + cost)
        above, row = row, above
    return above[len(b)]
print(distance("kitte" * (N // 5), "sitting it" * (N // 10)))`},

	{name: "tree", title: "N insertions into a search tree", hot: 1_200_000, cool: 200_000, functions: `
type Tree struct {
	key         int
	left, right *Tree
}

func (t *Tree) Insert(key int) *Tree {
	switch {
	case t == nil:
		return &Tree{key: key}
	case key < t.key:
		t.left = t.left.Insert(key)
	case key > t.key:
		t.right = t.right.Insert(key)
	}
	return t
}

func (t *Tree) Height() int {
	if t == nil {
		return 0
	}
	return 1 + max(t.left.Height(), t.right.Height())
}`, body: `
var root *Tree
for i, key := 0, 1; i < N; i++ {
	key = key * 48271 % 2147483647
	root = root.Insert(key % 50000)
}
fmt.Println(root.Height())`, python: `
class Tree:
    __slots__ = "key", "left", "right"
    def __init__(t, key):
        t.key, t.left, t.right = key, None, None
def insert(t, key):
    if t is None:
        return Tree(key)
    if key < t.key:
        t.left = insert(t.left, key)
    elif key > t.key:
        t.right = insert(t.right, key)
    return t
def height(t):
    return 0 if t is None else 1 + max(height(t.left), height(t.right))
def main(n):
    root, key = None, 1
    for _ in range(n):
        key = key * 48271 % 2147483647
        root = insert(root, key % 50000)
    print(height(root))
main(N)`},

	{name: "kmeans", title: "Twenty rounds of k-means on N points, k = 8", hot: 60000, cool: 8000, functions: `
func squared(a, b []float64) (sum float64) {
	for d := range a {
		sum += (a[d] - b[d]) * (a[d] - b[d])
	}
	return sum
}`, body: `
points, centres, sizes := make([][]float64, N), make([][]float64, 8), []int{}
for i := range points {
	points[i] = []float64{float64(i % 97), float64(i * i % 89), float64(i % 13), float64(i * 7 % 31)}
}
copy(centres, points)
for range 20 {
	sums := make([][]float64, 8)
	for c := range sums {
		sums[c] = make([]float64, 4)
	}
	sizes = make([]int, 8)
	for _, p := range points {
		best, least := 0, math.Inf(1)
		for c, centre := range centres {
			if s := squared(p, centre); s < least {
				best, least = c, s
			}
		}
		sizes[best]++
		for d, x := range p {
			sums[best][d] += x
		}
	}
	for c, sum := range sums {
		floats.Scale(1/float64(sizes[c]), sum)
	}
	centres = sums
}
fmt.Println(sizes[0])`, python: `
def squared(a, b):
    total = 0.0
    for x, y in zip(a, b):
        total += (x - y) * (x - y)
    return total
def main(n):
    points = [[float(i % 97), float(i * i % 89), float(i % 13), float(i * 7 % 31)] for i in range(n)]
    centres = points[:8]
    for _ in range(20):
        sums, sizes = [[0.0] * 4 for _ in range(8)], [0] * 8
        for p in points:
            best, least = 0, math.inf
            for c, centre in enumerate(centres):
                s = squared(p, centre)
                if s < least:
                    best, least = c, s
            sizes[best] += 1
            for d, x in enumerate(p):
                sums[best][d] += x
        centres = [[x * (1 / size) for x in total] for total, size in zip(sums, sizes)]
    print(sizes[0])
main(N)`},

	{name: "orbit", title: "N steps of an orbit, with vectors as values", hot: 6_000_000, cool: 600_000, functions: `
type Vec struct{ x, y, z float64 }

func (a Vec) Add(b Vec) Vec       { return Vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a Vec) Scale(k float64) Vec { return Vec{k * a.x, k * a.y, k * a.z} }
func (a Vec) Norm() float64       { return math.Sqrt(a.x*a.x + a.y*a.y + a.z*a.z) }`, body: `
place, speed := Vec{1, 0, 0}, Vec{0, 1, 0.1}
for range N {
	r := place.Norm()
	speed = speed.Add(place.Scale(-0.001 / (r * r * r)))
	place = place.Add(speed.Scale(0.001))
}
fmt.Println(int(100 * place.Norm()))`, python: `
def add(a, b):
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]
def scale(a, k):
    return k * a[0], k * a[1], k * a[2]
def norm(a):
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])
def main(n):
    place, speed = (1.0, 0.0, 0.0), (0.0, 1.0, 0.1)
    for _ in range(n):
        r = norm(place)
        speed = add(speed, scale(place, -0.001 / (r * r * r)))
        place = add(place, scale(speed, 0.001))
    print(int(100 * norm(place)))
main(N)`},

	{name: "maze", title: "Breadth-first search of a maze, N×N", hot: 2000, cool: 700, functions: `
type Spot struct{ row, column int }`, body: `
steps, farthest := map[Spot]int{{0, 0}: 0}, 0
for queue := []Spot{{0, 0}}; len(queue) > 0; queue = queue[1:] {
	here := queue[0]
	farthest = steps[here]
	for _, d := range []Spot{{0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
		next := Spot{here.row + d.row, here.column + d.column}
		if next.row < 0 || next.column < 0 || next.row >= N || next.column >= N || (next.row*7+next.column*3)%11 == 5 {
			continue
		}
		if _, seen := steps[next]; !seen {
			steps[next] = farthest + 1
			queue = append(queue, next)
		}
	}
}
fmt.Println(len(steps) + farthest)`, python: `
import collections
def main(n):
    steps, queue = {(0, 0): 0}, collections.deque([(0, 0)])
    while queue:
        here = queue.popleft()
        farthest = steps[here]
        for down, across in (0, 1), (1, 0), (0, -1), (-1, 0):
            row, column = here[0] + down, here[1] + across
            if row < 0 or column < 0 or row >= n or column >= n or (row * 7 + column * 3) % 11 == 5:
                continue
            if (row, column) not in steps:
                steps[row, column] = farthest + 1
                queue.append((row, column))
    print(len(steps) + farthest)
main(N)`},
}
