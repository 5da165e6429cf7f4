package randomgo

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// Session is the cells of a notebook whose declarations are edited, run again
// and reordered while its values sit in containers.
//
// No stored value depends on the code that made it. So at any moment, the session
// is equivalent to the program of its latest declarations and its stores.
type Session struct {
	Cells []Cell
	// Declarations holds those programs, and Calls runs them. They print Separator after each cell that observes.
	Declarations, Calls string
}

// Cell is one cell of a session. Only one that observes prints anything.
type Cell struct {
	Code     string
	Observes bool
	// MayRefuse is set for a call of an unnamed closure, if a signature has changed since it was made.
	MayRefuse bool
}

// Separator ends the output of a cell, in the equivalent programs.
const Separator = "=====\n"

// SessionPrelude is every session's first cell, and follows the package clause of the equivalent programs.
const SessionPrelude = `
import ("container/list"; "context"; "encoding/json"; "errors"; "fmt"; "reflect"; "regexp"; "sync"; "sync/atomic")

var _ = []any{list.New, context.Background, errors.Is, new(sync.Map), new(atomic.Value)}
var addresses = regexp.MustCompile("0x[0-9a-f]+")

type Sizer interface{ Size() string }
type Text string

func show(v any) string {
	data, err := json.Marshal(v)
	size := "no size"
	if s, ok := v.(Sizer); ok {
		size = s.Size()
	}
	return addresses.ReplaceAllString(fmt.Sprintf("%T %[1]v %s %v %s %d", v, data, err, size, reflect.TypeOf(v).NumMethod()), "address")
}
`

// mark follows each top-level name. A program has its own suffix there, since many share a file.
const mark = "§"

var suffixes = regexp.MustCompile(`_\d+_\d+`)

// WithoutSuffixes makes what the equivalent programs print comparable with what cells do.
func WithoutSuffixes(output string) string { return suffixes.ReplaceAllString(output, "") }

type author struct {
	*rand.Rand
	Session
	seed uint64

	types     []*namedType
	numbers   []*number
	functions []*callable
	config    int // how many fields Config has
	holders   []*holder
	// block is the var declarations of the latest cell, until some other edit outdates their values.
	block []string
}

// NewSession returns the session of a seed.
func NewSession(seed uint64) Session {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 2)), seed: seed}
	a.run(SessionPrelude)
	a.run(a.shuffled(a.begin())...)
	for range 3 {
		for range 1 + a.IntN(3) {
			a.store()
		}
		if a.IntN(2) == 0 {
			a.warmUp()
		}
		for range 1 + a.IntN(3) {
			a.edit()
		}
		a.observe()
	}
	return a.Session
}

func pick[T any](a *author, options ...T) T { return options[a.IntN(len(options))] }

func (a *author) run(lines ...string) {
	a.Cells = append(a.Cells, Cell{Code: strings.ReplaceAll(strings.Join(lines, "\n"), mark, "")})
}

// shuffled reorders declarations. Those by := are statements, so they come last, in their order.
func (a *author) shuffled(declarations []string) []string {
	isStatement := regexp.MustCompile(`^\S+ :=`).MatchString
	statements := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(declarations), func(d string) bool { return !isStatement(d) })))
	declarations = slices.DeleteFunc(declarations, isStatement)
	a.Shuffle(len(declarations), func(i, j int) { declarations[i], declarations[j] = declarations[j], declarations[i] })
	return append(declarations, statements...)
}

// observe prints all that the session holds, and writes the program that must print the same.
func (a *author) observe() {
	var stores, everything []string
	var cells []Cell
	for _, h := range a.holders {
		stores = append(stores, h.store)
		if line := "fmt.Println(" + h.look + ")"; h.isClosure {
			cells = append(cells, Cell{Code: line, MayRefuse: h.disturbed})
		} else {
			everything = append(everything, line)
		}
	}
	for _, f := range a.functions {
		everything = append(everything, "fmt.Println("+f.call()+")")
	}
	if a.block != nil {
		everything = append(everything, "fmt.Println(d0§, d1§, d2§, trail§)")
	}
	body := strings.Join(stores, "\n")
	for _, c := range append(cells, Cell{Code: strings.Join(everything, "\n")}) {
		a.Cells = append(a.Cells, Cell{strings.ReplaceAll(c.Code, mark, ""), true, c.MayRefuse})
		body += fmt.Sprintf("\n%s\nfmt.Print(%q)", c.Code, Separator)
	}
	suffix := fmt.Sprintf("_%d_%d", a.seed, len(a.Cells))
	a.Declarations += strings.ReplaceAll(strings.Join(a.program(), "\n")+"\nfunc main§() {\n"+body+"\n}\n", mark, suffix)
	a.Calls += "main" + suffix + "()\n"
}

// program returns the latest declarations as a file has them.
func (a *author) program() (declarations []string) {
	all := []string{a.declareConfig()}
	for _, t := range a.types {
		all = append(all, t.declaration)
		for _, m := range t.methods {
			all = append(all, m.text)
		}
	}
	for _, n := range a.numbers {
		all = append(all, n.text)
	}
	for _, f := range a.functions {
		all = append(all, f.text)
	}
	for _, d := range all {
		if name, value, short := strings.Cut(d, " := "); short && !strings.Contains(name, " ") {
			d = "var " + name + " = " + value
		}
		if !slices.Contains(a.block, d) {
			declarations = append(declarations, d)
		}
	}
	return append(declarations, a.block...)
}
