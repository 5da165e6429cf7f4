package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// loop is the same work in Go and in plain Python, at a size N. Both print one whole number.
type loop struct {
	name, title string
	// declared and earlier are the declarations and statements of a cell that runs first, untimed.
	declared, earlier string
	// functions and body are those of the timed cell.
	functions, body, python string
	// hot is a size that takes Python seconds, and cool one for which no build would pay.
	hot, cool int
}

var loops = []loop{
	{name: "product", title: "Matrix product by loops, n = N", hot: 440, cool: 200, body: `
n := N
a, b, c := make([][]float64, n), make([][]float64, n), make([][]float64, n)
for i := range n {
	a[i], b[i], c[i] = make([]float64, n), make([]float64, n), make([]float64, n)
	for j := range n {
		a[i][j], b[i][j] = float64(i+j), float64(i-j)
	}
}
for i := 0; i < n; i++ {
	for j := 0; j < n; j++ {
		for k := 0; k < n; k++ {
			c[i][j] += a[i][k] * b[k][j]
		}
	}
}
fmt.Println(int(c[5][7]))`, python: `
def main(n):
    a = [[float(i + j) for j in range(n)] for i in range(n)]
    b = [[float(i - j) for j in range(n)] for i in range(n)]
    c = [[0.0] * n for _ in range(n)]
    for i in range(n):
        for j in range(n):
            for k in range(n):
                c[i][j] += a[i][k] * b[k][j]
    print(int(c[5][7]))
main(N)`},

	{name: "fib", title: "fib(N) by recursion", hot: 39, cool: 34, functions: `
func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}`, body: `fmt.Println(fib(N))`, python: `
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
print(fib(N))`},

	{name: "methods", title: "Methods on 1,000 structs, N steps", hot: 45000, cool: 4000, functions: `
type Body struct{ x, y, vx, vy float64 }

func (b *Body) Step(dt float64) { b.x += b.vx * dt; b.y += b.vy * dt }
func (b Body) Height() float64  { return b.x - b.y }`, body: `
bodies := make([]Body, 1000)
for i := range bodies {
	bodies[i] = Body{0, 0, float64(i), 1}
}
total := 0.0
for range N {
	for i := range bodies {
		bodies[i].Step(0.25)
		total += bodies[i].Height()
	}
}
fmt.Println(int(total))`, python: `
class Body:
    __slots__ = "x", "y", "vx", "vy"
    def __init__(b, vx):
        b.x, b.y, b.vx, b.vy = 0.0, 0.0, vx, 1.0
    def step(b, dt):
        b.x += b.vx * dt
        b.y += b.vy * dt
    def height(b):
        return b.x - b.y
def main(steps):
    bodies, total = [Body(float(i)) for i in range(1000)], 0.0
    for _ in range(steps):
        for b in bodies:
            b.step(0.25)
            total += b.height()
    print(int(total))
main(N)`},

	{name: "maps", title: "N updates of a map", hot: 56_000_000, cool: 5_000_000, body: `
counts := map[int]int{}
for i := range N {
	counts[i*7%10007] += i & 3
}
fmt.Println(counts[77])`, python: `
def main(n):
    counts = {}
    for i in range(n):
        key = i * 7 % 10007
        counts[key] = counts.get(key, 0) + (i & 3)
    print(counts[77])
main(N)`},

	{name: "matrix", title: "At and Set on 1000×1000, passes = N", hot: 35, cool: 3, body: `
m := mat.NewDense(1000, 1000, nil)
for range N {
	for i := range 1000 {
		for j := range 1000 {
			m.Set(i, j, m.At(i, j)+float64(i+j))
		}
	}
}
fmt.Println(int(m.At(5, 7)))`, python: `
import numpy as np
def main(times):
    m = np.zeros((1000, 1000))
    for _ in range(times):
        for i in range(1000):
            for j in range(1000):
                m[i, j] = m[i, j] + (i + j)
    print(int(m[5, 7]))
main(N)`},

	{name: "grid", title: "Nested loops over [][]int, N×N", hot: 5000, cool: 1800, body: `
n := N
paths := make([][]int, n)
for i := range paths {
	paths[i] = make([]int, n)
	for j := range n {
		if i == 0 || j == 0 {
			paths[i][j] = 1
		} else {
			paths[i][j] = (paths[i-1][j] + paths[i][j-1]) % 1000003
		}
	}
}
fmt.Println(paths[n-1][n-1])`, python: `
def main(n):
    paths = [None] * n
    for i in range(n):
        paths[i] = [0] * n
        for j in range(n):
            if i == 0 or j == 0:
                paths[i][j] = 1
            else:
                paths[i][j] = (paths[i - 1][j] + paths[i][j - 1]) % 1000003
    print(paths[n - 1][n - 1])
main(N)`},

	{name: "exp", title: "math.Exp in a double loop, N×N", hot: 7000, cool: 2200, body: `
x, total := make([]float64, N), 0.0
for i := range x {
	x[i] = float64(i) / N
}
for _, a := range x {
	for _, b := range x {
		total += math.Exp(-(a - b) * (a - b))
	}
}
fmt.Println(int(total))`, python: `
def main(n):
    x, total = [i / n for i in range(n)], 0.0
    for a in x:
        for b in x:
            total += math.exp(-(a - b) * (a - b))
    print(int(total))
main(N)`},
}

var size = regexp.MustCompile(`\bN\b`)

func sized(text string, n int) string { return size.ReplaceAllString(text, strconv.Itoa(n)) }

const loopImports = `import ("iter"; "math/cmplx"; "math/rand/v2"; "sort"; "strconv"; "strings")
var _, _, _, _, _, _ = iter.Seq[int](nil), cmplx.Abs, rand.New, sort.Ints, strconv.Itoa, strings.Fields
`

func (l loop) task(n int, prefix string) kernelTask {
	return kernelTask{
		Kernels: 1, Setups: 1, Repeats: 1,
		Ours: cells{sized(loopImports+l.declared+"\n"+l.earlier+"\nfmt.Println()", n), prefix + sized(l.functions+"\n"+l.body, n)},
		Peer: cells{"import functools, cmath, math, random, numpy", sized(l.python, n)},
	}
}

func (l loop) program(n int) string {
	const header = `package main
import ("fmt"; "math"; "gonum.org/v1/gonum/floats"; "gonum.org/v1/gonum/mat"; "gonum.org/v1/gonum/stat")
` + loopImports + "var _, _, _, _ = math.Pi, floats.Sum, mat.Sum, stat.Mean\n"
	return sized(header+l.declared+"\n"+l.functions+"\nfunc main() {\n"+l.earlier+"\n"+l.body+"\n}", n)
}

func init() {
	all := slices.Concat(loops, callLoops, dataLoops, courseLoops, unseenLoops)
	for _, l := range all {
		cool := l.task(l.cool, "")
		cool.NoToolchain, cool.Kernels = true, 3
		register(kernelRow("portable-"+l.name, sized(l.title, l.cool)+", no toolchain", 2, cool))
	}
	for i, l := range all {
		target := 2.0
		if i < 5 { // the later loops are bound by calls, maps or allocation
			target = 5
		}
		// A constant that is new each time keeps the plugin out of the cache, so the build is timed.
		hot := l.task(l.hot, fmt.Sprintf("_ = fmt.Sprint(%d)\n", time.Now().UnixNano()))
		hot.Program = l.program(l.hot)
		register(kernelRow("loop-"+l.name, sized(l.title, l.hot), target, hot))
	}
	short := loops[0].task(20, "")
	short.Repeats = 50
	register(kernelRow("loop-short", sized(loops[0].title, 20), noTarget, short))
}
