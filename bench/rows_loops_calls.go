package main

// callLoops spend their time in calls whose target is known only as they run.
var callLoops = []loop{
	{name: "interface", title: "A method through an interface, on 1,000 values from an earlier cell, N passes", hot: 60000, cool: 6000, declared: `
type Shape interface{ Area() float64 }
type Square struct{ side float64 }
type Box struct{ w, h float64 }

func (s Square) Area() float64 { return s.side * s.side }
func (b *Box) Area() float64   { return b.w * b.h }`, earlier: `
var shapes []Shape
for i := range 500 {
	shapes = append(shapes, Square{float64(i)}, &Box{float64(i), 2})
}`, body: `
total := 0.0
for range N {
	for _, s := range shapes {
		total += s.Area()
	}
}
fmt.Println(int(total))`, python: `
class Square:
    def __init__(s, side):
        s.side = side
    def area(s):
        return s.side * s.side
class Box:
    def __init__(b, w, h):
        b.w, b.h = w, h
    def area(b):
        return b.w * b.h
def main(passes):
    shapes, total = [s for i in range(500) for s in (Square(float(i)), Box(float(i), 2.0))], 0.0
    for _ in range(passes):
        for s in shapes:
            total += s.area()
    print(int(total))
main(N)`},

	{name: "closure", title: "N calls of a closure from an earlier cell", hot: 60_000_000, cool: 6_000_000, declared: `
func line(a, b float64) func(float64) float64 {
	return func(x float64) float64 { return a*x + b }
}`, earlier: `lines := []func(float64) float64{line(0.5, 1), line(2, 3)}`, body: `
total := 0.0
for i := range N {
	total += lines[i&1](float64(i))
}
fmt.Println(int(total / 1e6))`, python: `
def line(a, b):
    return lambda x: a * x + b
def main(n):
    lines, total = [line(0.5, 1.0), line(2.0, 3.0)], 0.0
    for i in range(n):
        total += lines[i & 1](i)
    print(int(total / 1e6))
main(N)`},

	{name: "iterator", title: "range over a function, N values", hot: 80_000_000, cool: 8_000_000, declared: `
func squares(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i * i) {
				return
			}
		}
	}
}`, body: `
total := 0
for v := range squares(N) {
	total += v % 7
}
fmt.Println(total)`, python: `
def squares(n):
    for i in range(n):
        yield i * i
def main(n):
    total = 0
    for v in squares(n):
        total += v % 7
    print(total)
main(N)`},

	{name: "apply", title: "Dense.Apply with a closure on 1000×1000, passes = N", hot: 40, cool: 4, body: `
m, rate := mat.NewDense(1000, 1000, nil), 0.5
for range N {
	m.Apply(func(i, j int, v float64) float64 { return v*rate + float64(i+j) }, m)
}
fmt.Println(int(m.At(500, 700)))`, python: `
def apply(f, m):
    for i, row in enumerate(m):
        for j, v in enumerate(row):
            row[j] = f(i, j, v)
def main(passes):
    m, rate = [[0.0] * 1000 for _ in range(1000)], 0.5
    for _ in range(passes):
        apply(lambda i, j, v: v * rate + (i + j), m)
    print(int(m[500][700]))
main(N)`},

	{name: "sort", title: "sort.Slice of N numbers, against a comparison in Python", hot: 2_000_000, cool: 250_000, body: `
values := make([]int, N)
for i := range values {
	values[i] = i * i % 1000003 * 7919 % 1000003
}
sort.Slice(values, func(i, j int) bool { return values[i] < values[j] })
fmt.Println(values[N/3])`, python: `
def main(n):
    values = [i * i % 1000003 * 7919 % 1000003 for i in range(n)]
    values.sort(key=functools.cmp_to_key(lambda a, b: a - b))
    print(values[n // 3])
main(N)`},
}
