// Package randomgo writes random well-typed Go, for tests that compare cells
// with the compiler. It avoids what the language leaves open: an expression has
// no side effects and at most one way to panic.
package randomgo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Prelude declares what every program uses.
const Prelude = `
type Celsius float64
type Small int8
type Pair struct {
	a int
	B string
}
type Box struct {
	Pair
	grid [3]int16
	f    float32
}
type Shape interface{ Size() int }

func (c Celsius) String() string { return fmt.Sprintf("%.3g°", float64(c)) }
func (s Small) Size() int        { return int(s) * 2 }
func (p Pair) Size() int         { return p.a + len(p.B) }
func (p *Pair) Grow(n int)       { p.a += n }

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func clip(s string) string { return s[:min(len(s), 12)] }

func report() {
	if r := recover(); r != nil {
		fmt.Println("recovered:", r)
	}
}
`

// Program is some functions, and statements that call them and print their variables.
type Program struct {
	Functions  string
	Statements []string
}

var (
	integers = []string{"int", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "Small"}
	floats   = []string{"float32", "float64", "Celsius"}
	others   = []string{"int", "int", "bool", "string", "Pair", "Box", "[3]int16", "[]int", "*Pair", "map[uint8]int", "Shape", "func(int) int"}
	allTypes = slices.Concat(integers, floats, others)
)

type variable struct {
	name, typ string
	readOnly  bool
}

type function struct {
	name            string
	params, results []string
}

type writer struct {
	*rand.Rand
	prefix    string
	serial    int
	vars      []variable
	functions []function
	loops     []string // labels
}

// New returns the program of a seed. Programs of different seeds declare different names.
func New(seed uint64) Program {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 1)), prefix: fmt.Sprint("p", seed)}
	var p Program
	for range 3 {
		p.Functions += w.function()
	}
	for _, t := range allTypes {
		p.Statements = append(p.Statements, w.declare(t))
	}
	for range 12 {
		p.Statements = append(p.Statements, w.statement(3))
	}
	p.Statements = append(p.Statements, w.printAll())
	return p
}

func choose[T any](w *writer, options ...T) T { return options[w.IntN(len(options))] }

func (w *writer) fresh(kind string) string {
	w.serial++
	return fmt.Sprint(w.prefix, kind, w.serial)
}

func (w *writer) bind(typ string, readOnly bool) string {
	w.vars = append(w.vars, variable{w.fresh("v"), typ, readOnly})
	return w.vars[len(w.vars)-1].name
}

// scoped forgets the variables that write declares.
func (w *writer) scoped(write func() string) string {
	defer func(n int) { w.vars = w.vars[:n] }(len(w.vars))
	return write()
}

func (w *writer) declare(typ string) string {
	value := w.expr(typ, 2)
	name := w.bind(typ, false)
	return fmt.Sprintf(choose(w, "var %[1]s %[2]s = %[3]s; _ = %[1]s", "%[1]s := (%[2]s)(%[3]s); _ = %[1]s"), name, typ, value)
}

func (w *writer) function() string {
	f := function{name: w.fresh("f")}
	text := w.scoped(func() string {
		var params, results, initial, final []string
		for range 1 + w.IntN(4) {
			f.params = append(f.params, choose(w, allTypes...))
			params = append(params, w.bind(f.params[len(params)], false)+" "+f.params[len(params)])
		}
		for i := range 1 + w.IntN(2) {
			f.results = append(f.results, choose(w, allTypes...))
			value := w.expr(f.results[i], 1)
			name := w.bind(f.results[i], false)
			results, initial = append(results, name+" "+f.results[i]), append(initial, name+" = "+value)
		}
		body := fmt.Sprintf("%s\ndefer func() { %s }()\n%s", strings.Join(initial, "\n"), w.block(1), w.block(2))
		if w.IntN(2) == 0 {
			body = strings.Join(initial, "\n") + "\n" + w.block(3)
		}
		for _, t := range f.results {
			final = append(final, w.expr(t, 2))
		}
		return fmt.Sprintf("func %s(%s) (%s) {\n%s\nreturn %s\n}\n",
			f.name, strings.Join(params, ", "), strings.Join(results, ", "), body, choose(w, "", strings.Join(final, ", ")))
	})
	w.functions = append(w.functions, f)
	return text
}

func (w *writer) printAll() string {
	var lines []string
	for _, v := range w.vars {
		lines = append(lines, printed(v))
	}
	return strings.Join(lines, "\n")
}

func printed(v variable) string {
	format := map[string]string{"func(int) int": "%s(1)", "Shape": "%s.Size()"}[v.typ]
	if format == "" {
		format = "%s"
	}
	return fmt.Sprintf(`fmt.Printf("%%T %%+[1]v\n", `+format+")", v.name)
}
