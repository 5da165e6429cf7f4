package interp

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	yaegi "github.com/traefik/yaegi/interp"
	"gonum.org/v1/gonum/mat"
)

// loops are four hot loops. Each declares func work() float64.
var loops = []struct{ name, code string }{
	{"product", `
func square(n int) [][]float64 {
	a := make([][]float64, n)
	for i := 0; i < n; i++ {
		a[i] = make([]float64, n)
		for j := 0; j < n; j++ {
			a[i][j] = float64((i*7+j*3)%11 + 1)
		}
	}
	return a
}
func work() float64 {
	n := 200
	a, b, c := square(n), square(n), square(n)
	for i := 0; i < n; i++ {
		for j := 0; j < n; j++ {
			for k := 0; k < n; k++ {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
	return c[5][7]
}`},
	{"floyd", `
func work() float64 {
	n := 200
	d := make([][]float64, n)
	for i := 0; i < n; i++ {
		d[i] = make([]float64, n)
		for j := 0; j < n; j++ {
			d[i][j] = float64((i*7+j*3)%11 + 1)
		}
	}
	for k := 0; k < n; k++ {
		for i := 0; i < n; i++ {
			for j := 0; j < n; j++ {
				if d[i][k]+d[k][j] < d[i][j] {
					d[i][j] = d[i][k] + d[k][j]
				}
			}
		}
	}
	return d[5][7]
}`},
	{"fib", `
func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}
func work() float64 { return float64(fib(30)) }`},
	{"atset", `
func work() float64 {
	m := mat.NewDense(1000, 1000, nil)
	for i := 0; i < 1000; i++ {
		for j := 0; j < 1000; j++ {
			m.Set(i, j, m.At(i, j)+float64(i+j))
		}
	}
	return m.At(5, 7)
}`},
}

// BenchmarkLoops times each loop in yaegi as it comes, and in each tier.
func BenchmarkLoops(b *testing.B) {
	for _, loop := range loops {
		b.Run(loop.name+"/raw", func(b *testing.B) {
			raw := yaegi.New(yaegi.Options{})
			err := raw.Use(yaegi.Exports{"mat/mat": {"NewDense": reflect.ValueOf(mat.NewDense)}})
			if err == nil {
				_, err = raw.Eval("package main\nimport \"mat\"\n" + loop.code)
			}
			for err == nil && b.Loop() {
				_, err = raw.Eval("work()")
			}
			if err != nil {
				b.Fatal(err)
			}
		})
		for _, tier := range []string{"yaegi", "portable", "native"} {
			b.Run(loop.name+"/"+tier, func(b *testing.B) {
				n := open(b)
				n.tier = tiersByName[tier]
				n.run(loop.code)
				n.tier = onlyYaegi
				for b.Loop() {
					n.run("work()")
				}
			})
		}
	}
}

// BenchmarkSmallCell times a small cell in a new session and in a long one.
func BenchmarkSmallCell(b *testing.B) {
	for _, earlier := range []int{0, 5000} {
		b.Run(fmt.Sprint("after", earlier), func(b *testing.B) {
			n := open(b)
			for i := range earlier {
				n.run(strings.ReplaceAll("func fN(x int) int { return x + N }\nvN := fN(1)", "N", fmt.Sprint(i)))
			}
			for b.Loop() {
				n.run("x := math.Sqrt(2) * 3\nfmt.Println(x)")
			}
		})
	}
}

// BenchmarkRerun reports the live heap after the first and the fiftieth run of a cell that allocates 100 MB.
func BenchmarkRerun(b *testing.B) {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	for b.Loop() {
		n := open(b)
		for i := range 50 {
			n.run("big := make([]float64, 12_500_000)\nfunc first() float64 { return big[0] }\nfirst()")
			if i == 0 {
				b.ReportMetric(live(), "MB-first")
			}
		}
		b.ReportMetric(live(), "MB-fiftieth")
		n.run("%reset")
	}
}
