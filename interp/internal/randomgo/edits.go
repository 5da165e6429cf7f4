package randomgo

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

type namedType struct {
	name, declaration string
	receiver          string   // as a method spells the type
	values            []string // comparable
	methods           []*method
}

type method struct {
	name, text          string
	byPointer, variadic bool
	pinned              bool // a store needs it as it is
	withType            bool // it stands in its type's cell, where leaving it out would delete it
}

// number is a constant or a variable.
type number struct{ name, text string }

// callable is a function, or a variable that holds a closure.
type callable struct{ name, form, text string }

func (f *callable) call() string { return f.name + "(3)" }

func (t *namedType) method(name string) *method {
	if i := slices.IndexFunc(t.methods, func(m *method) bool { return m.name == name }); i >= 0 {
		return t.methods[i]
	}
	return nil
}

// The first two types have a method from the start.
const (
	inner = iota
	failure
)

func (a *author) begin() []string {
	declare := func(name, parameters, definition string, values ...string) {
		receiver := name + mark + strings.Replace(parameters, " any", "", 1)
		a.types = append(a.types, &namedType{name: name, declaration: "type " + name + mark + parameters + " " + definition, receiver: receiver, values: values})
	}
	declare("Inner", "", "struct{ N int }", "Inner§{1}", "Inner§{2}")
	declare("Failure", "", "int", "Failure§(404)")
	declare("Middle", "", "struct{ Inner§; Tag string }", `Middle§{Inner§{3}, "t"}`)
	declare("Outer", "", "struct{ Middle§ }", `Outer§{Middle§{Inner§{4}, "u"}}`)
	declare("Word", "", "struct{ P *int }", "Word§{}")
	declare("Box", "[T any]", "struct{ V T }", "Box§[int]{5}", "Box§[Inner§]{Inner§{6}}")
	for i := range 2 {
		a.numbers = append(a.numbers, &number{name: fmt.Sprint("k", i, mark)})
		a.editNumber(a.numbers[i], "const %s = %d", "var %s = %d")
	}
	for i := range 4 {
		a.functions = append(a.functions, &callable{name: fmt.Sprint("f", i, mark)})
		a.editFunction(i, false)
		if i == 0 {
			a.editMethod(a.types[inner], "Name")
			a.types[failure].methods = []*method{{name: "Error", pinned: true}}
			a.editMethod(a.types[failure], "Error")
		}
	}
	for _, t := range a.types {
		for _, m := range t.methods {
			m.withType = true
		}
	}
	return a.program()
}

// edit writes a cell that changes a few declarations, or repeats them.
func (a *author) edit() {
	cell := map[string]string{} // by what they declare
	a.block = nil
	withBlock := a.IntN(4) == 0
	var rerun []*namedType
	for range 1 + a.IntN(3) {
		switch t, i := pick(a, a.types...), a.IntN(len(a.functions)); a.IntN(10) {
		case 0, 1, 2, 3:
			m := a.editMethod(t, pick(a, "String", "String", "Size", "Size", "Name", "Name", "MarshalJSON", "Is", "private"))
			cell[t.name+"."+m.name], m.withType = m.text, false
		case 4, 5:
			cell[a.functions[i].name] = a.editFunction(i, !withBlock)
		case 6:
			n := pick(a, a.numbers...)
			if !withBlock {
				cell[n.name] = a.editNumber(n, "const %s = %d", "var %s = %d", "%s := %d")
			}
		case 7:
			a.config = a.IntN(3)
			cell["Config"] = a.declareConfig()
			a.disturb()
		case 8:
			rerun = append(rerun, t)
		case 9:
			if f := a.functions[i]; !withBlock || strings.HasPrefix(f.text, "func") {
				cell[f.name] = f.text
			}
		}
	}
	for _, t := range rerun {
		cell[t.name] = t.declaration
		t.methods = slices.DeleteFunc(t.methods, func(m *method) bool {
			isCalled := m.pinned || m.name == "Size" || m.name == "Name" && t == a.types[inner]
			deleted := m.withType && !isCalled && a.IntN(3) == 0
			if deleted {
				delete(cell, t.name+"."+m.name)
				a.disturb()
			}
			return deleted
		})
		for _, m := range t.methods {
			if key := t.name + "." + m.name; m.withType || cell[key] != "" || a.IntN(2) == 0 {
				cell[key], m.withType = m.text, true
			}
		}
	}
	var declarations []string
	for _, key := range slices.Sorted(maps.Keys(cell)) {
		declarations = append(declarations, cell[key])
	}
	if declarations = a.shuffled(declarations); withBlock {
		declarations = append(declarations, a.writeBlock()...)
	}
	a.run(declarations...)
}

// writeBlock writes variables that depend on one another, in any order, and notes the order of their initialisation.
func (a *author) writeBlock() []string {
	block := []string{
		"var trail§ []string",
		"func note§(name, value string) string { trail§ = append(trail§, name); return value }",
		`func init() { note§("init " + d1§, "") }`,
		a.editNumber(pick(a, a.numbers...), "var %s = %d"),
	}
	for i := range 3 {
		terms := []string{a.term(len(a.functions))}
		if i > 0 && a.IntN(3) > 0 {
			terms = append(terms, fmt.Sprint("d", a.IntN(i), mark))
		}
		block = append(block, fmt.Sprintf(`var d%d§ = note§("d%[1]d", fmt.Sprint(%s))`, i, strings.Join(terms, ", ")))
	}
	a.block = a.shuffled(block)
	return a.block
}

func (a *author) editNumber(n *number, forms ...string) string {
	n.text = fmt.Sprintf(pick(a, forms...), n.name, a.IntN(100))
	return n.text
}

func (a *author) declareConfig() string {
	return "type Config§ struct{ K int" + []string{"", "; Rate float64", "; On bool; Name string"}[a.config] + " }"
}

// term returns an expression that uses the session's names, and only functions before the nth.
func (a *author) term(n int) string {
	switch kind := a.IntN(6); {
	case n > 0 && kind < 2:
		return a.functions[a.IntN(n)].call()
	case n > 0 && kind < 4:
		return a.methodCall()
	case kind == 4:
		return "Config§{K: 1}"
	}
	return pick(a, a.numbers...).name
}

// methodCall is valid whatever the method's receiver and signature are.
func (a *author) methodCall() string {
	t, name := pick(a, a.types[inner], a.types[2], a.types[3]), "Name"
	// The compiler misses a variable's dependence on a generic type's method, which the specification counts.
	if other := pick(a, a.types...); other.method("Size") != nil && other.name != "Box" {
		t, name = other, "Size"
	}
	return fmt.Sprintf("func() string { v := %s; return v.%s() }()", pick(a, t.values...), name)
}

func (a *author) editFunction(i int, mayBeClosure bool) string {
	f := a.functions[i]
	forms := []string{"func %s"}
	if mayBeClosure {
		forms = append(forms, "%s := func", "var %s = func")
	}
	if !strings.HasPrefix(f.form, "func") && !mayBeClosure || f.form == "" || a.IntN(3) > 0 {
		signatures := []string{"(x int) string", "(x int, more ...int) string", "(x float64) Text", "(x int, c ...Config§) string"}
		if f.form = pick(a, forms...); f.form == "func %s" {
			signatures = append(signatures, "[T any](x T) string")
		}
		f.form += pick(a, signatures...)
		a.disturb()
	}
	result := f.form[strings.LastIndex(f.form, " ")+1:]
	f.text = fmt.Sprintf(f.form+` { return %s(fmt.Sprint("(", x, %d, %s, %s, ")")) }`, f.name, result, a.IntN(100), a.term(i), a.term(i))
	return f.text
}

func (a *author) editMethod(t *namedType, name string) *method {
	m := t.method(name)
	if m == nil {
		m = &method{name: name}
		t.methods = append(t.methods, m)
	}
	if !m.pinned && (m.text == "" || a.IntN(2) == 0) {
		m.byPointer, m.variadic = a.IntN(3) == 0, a.IntN(4) == 0
		a.disturb()
	}
	star, parameters := "", ""
	if m.byPointer {
		star = "*"
	}
	if m.variadic {
		parameters = "_ ...int"
	}
	text := fmt.Sprintf("fmt.Sprint(%q, %d, %s)", t.name+"."+name, a.IntN(100), pick(a, a.term(0), a.functions[0].call()))
	rest := "(" + parameters + ") string { return " + text + " }"
	switch name {
	case "MarshalJSON":
		rest = "(" + parameters + ") ([]byte, error) { return json.Marshal(" + text + ") }"
	case "Is":
		rest = fmt.Sprintf("(target error) bool { return target == errors.ErrUnsupported && %t }", a.IntN(3) > 0)
	}
	m.text = "func (" + star + t.receiver + ") " + name + rest
	return m
}

// disturb notes a change that an unnamed closure may be unable to follow.
func (a *author) disturb() {
	for _, h := range a.holders {
		h.disturbed = true
	}
}
