package main

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// loop is the same work in Go and in plain Python, at a size N. Both print one whole number.
type loop struct {
	name, title             string
	functions, body, python string
	// hot is the size that takes Python over five seconds, and cool one for the interpreter.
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

	{name: "fib", title: "fib(N) by recursion", hot: 39, cool: 30, functions: `
func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}`, body: `fmt.Println(fib(N))`, python: `
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
print(fib(N))`},

	{name: "methods", title: "Methods on 1,000 structs, N steps", hot: 45000, cool: 1000, functions: `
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

	{name: "maps", title: "N updates of a map", hot: 56_000_000, cool: 2_000_000, body: `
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

	{name: "matrix", title: "At and Set on 1000×1000, passes = N", hot: 35, cool: 1, body: `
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
}

var size = regexp.MustCompile(`\bN\b`)

func sized(text string, n int) string { return size.ReplaceAllString(text, strconv.Itoa(n)) }

func (l loop) task(n int, prefix string) kernelTask {
	return kernelTask{
		Kernels: 1, Setups: 1, Repeats: 1,
		Ours: cells{"fmt.Println()", prefix + sized(l.functions+"\n"+l.body, n)}, Peer: cells{"import numpy", sized(l.python, n)},
	}
}

func init() {
	for _, l := range loops {
		// A constant that is new each time keeps the plugin out of the cache, so the build is timed.
		hot := l.task(l.hot, fmt.Sprintf("_ = fmt.Sprint(%d)\n", time.Now().UnixNano()))
		hot.Program = sized("package main\nimport (\"fmt\"; \"gonum.org/v1/gonum/mat\")\nvar _ mat.Dense\n"+l.functions+"\nfunc main() {\n"+l.body+"\n}", l.hot)
		register(kernelRow("loop-"+l.name, sized(l.title, l.hot), 5, hot))
	}
	short := loops[0].task(20, "")
	short.Repeats = 50
	register(kernelRow("loop-short", sized(loops[0].title, 20), noTarget, short))
	for _, l := range loops {
		register(kernelRow("interpreted-"+l.name, sized(l.title, l.cool)+", interpreted", noTarget, l.task(l.cool, "%interpret\n")))
	}
}
