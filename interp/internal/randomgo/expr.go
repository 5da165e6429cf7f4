package randomgo

import (
	"fmt"
	"slices"
)

// variable returns a variable of the type, or else a value that the compiler does not take for a constant.
func (w *writer) variable(typ string) string {
	ofType := slices.DeleteFunc(slices.Clone(w.vars), func(v variable) bool { return v.typ != typ })
	if len(ofType) > 0 {
		return choose(w, ofType...).name
	}
	return fmt.Sprintf("pick[%s](true, %s, %s)", typ, w.literal(typ), w.literal(typ))
}

func (w *writer) literal(typ string) string {
	switch {
	case slices.Contains(integers, typ) && typ[0] == 'u':
		return fmt.Sprintf("%s(%d)", typ, choose(w, 0, 1, 2, 7, 200, 255))
	case slices.Contains(integers, typ):
		return fmt.Sprintf("%s(%d)", typ, choose(w, 0, 1, -1, 2, 5, 127, -128))
	case slices.Contains(floats, typ):
		return fmt.Sprintf("%s(%s)", typ, choose(w, "0", "0.1", "-2.5", "7/2", "1e20", "1.0/3"))
	}
	return choose(w, map[string][]string{
		"bool": {"true", "false"}, "string": {`""`, `"go"`, `"λ降"`}, "Pair": {"(Pair{})", `(Pair{3, "p"})`},
		"Box": {"(Box{})", "(Box{grid: [3]int16{1: 4}, f: 0.5})"}, "[3]int16": {"([3]int16{1, 2, 3})"}, "[]int": {"([]int{4, 5, 6})", "make([]int, 3)"},
		"*Pair": {"new(Pair)", `(&Pair{1, "q"})`}, "map[uint8]int": {"(map[uint8]int{1: 2})"}, "Shape": {"Shape(Small(3))", "Shape(Pair{})"},
		"func(int) int": {"(func(n int) int { return n + 1 })"},
	}[typ]...)
}

// index returns a valid index of the sequences, which all have three elements.
func (w *writer) index(depth int) string {
	return choose(w, fmt.Sprint(w.IntN(3)), w.operand("uint8", depth)+"%3")
}

// operand is an expression that is not a constant, so that overflow wraps.
func (w *writer) operand(typ string, depth int) string {
	if depth <= 0 || w.IntN(4) == 0 {
		return w.variable(typ)
	}
	depth--
	switch {
	case w.IntN(12) == 0:
		return fmt.Sprintf("pick[%s](%s, %s, %s)", typ, w.expr("bool", depth), w.expr(typ, depth), w.expr(typ, depth))
	case slices.Contains(integers, typ):
		return w.integer(typ, depth)
	case slices.Contains(floats, typ):
		if w.IntN(3) == 0 {
			return typ + "(" + w.operand(choose(w, slices.Concat(integers, floats)...), depth) + ")"
		}
		// No product, which some processors fuse with a sum.
		return choose(w, "(-"+w.operand(typ, depth)+")", fmt.Sprintf("(%s %s %s)", w.expr(typ, depth), choose(w, "+", "-", "/"), w.operand(typ, depth)))
	case typ == "bool":
		return w.condition(depth)
	}
	return w.composite(typ, depth)
}

func (w *writer) expr(typ string, depth int) string {
	if w.IntN(6) == 0 {
		return w.literal(typ)
	}
	return w.operand(typ, depth)
}

func (w *writer) integer(typ string, depth int) string {
	x := w.operand(typ, depth)
	switch w.IntN(8) {
	case 0:
		return "(" + choose(w, "-", "^") + x + ")"
	case 1:
		return fmt.Sprintf("(%s %s (%s | 1))", x, choose(w, "/", "%"), w.expr(typ, depth))
	case 2:
		return fmt.Sprintf("(%s %s (%s %% 70))", w.expr(typ, depth), choose(w, "<<", ">>"), w.operand("uint8", depth))
	case 3:
		return fmt.Sprintf("%s(%s, %s)", choose(w, "min", "max"), x, w.expr(typ, depth))
	case 4:
		return typ + "(" + w.operand(choose(w, integers...), depth) + ")"
	case 5:
		return typ + "(" + choose(w, w.operand("[]int", depth)+"["+w.index(depth)+"]", w.operand("Box", depth)+".grid["+w.index(depth)+"]",
			w.operand("*Pair", depth)+".a", w.operand("Shape", depth)+".Size()", "len("+w.operand("string", depth)+")",
			w.variable("map[uint8]int")+"["+w.expr("uint8", depth)+"]", w.variable("func(int) int")+"("+w.expr("int", depth)+")") + ")"
	}
	return fmt.Sprintf("(%s %s %s)", x, choose(w, "+", "-", "*", "&", "|", "^", "&^"), w.expr(typ, depth))
}

func (w *writer) condition(depth int) string {
	switch w.IntN(4) {
	case 0:
		return choose(w, "(!"+w.operand("bool", depth)+")", fmt.Sprintf("(%s %s %s)", w.operand("bool", depth), choose(w, "&&", "||"), w.expr("bool", depth)))
	case 1:
		typ := choose(w, "bool", "Pair", "Box", "[3]int16", "*Pair", "Shape")
		return fmt.Sprintf("(%s %s %s)", w.operand(typ, depth), choose(w, "==", "!="), w.expr(typ, depth))
	}
	typ := choose(w, slices.Concat(integers, floats, []string{"string"})...)
	return fmt.Sprintf("(%s %s %s)", w.expr(typ, depth), choose(w, "<", "<=", ">", ">=", "==", "!="), w.operand(typ, depth))
}

func (w *writer) composite(typ string, depth int) string {
	e := func(t string) string { return w.expr(t, depth) }
	switch typ {
	case "string":
		return choose(w, "clip("+e("string")+" + "+e("string")+")", w.operand("Pair", depth)+".B", "string(rune("+w.operand("uint8", depth)+"))")
	case "Pair":
		return choose(w, "(Pair{"+e("int")+", "+e("string")+"})", "(*"+w.variable("*Pair")+")", w.operand("Box", depth)+".Pair")
	case "Box":
		return "(Box{" + e("Pair") + ", " + e("[3]int16") + ", " + e("float32") + "})"
	case "[3]int16":
		return choose(w, "([3]int16{"+e("int16")+", 2: "+e("int16")+"})", w.operand("Box", depth)+".grid")
	case "[]int":
		return "append(" + w.variable("[]int") + "[1:3:3], " + e("int") + ")[:3:3]"
	case "*Pair":
		return "(&Pair{a: " + e("int") + "})"
	case "Shape":
		return "Shape(" + e(choose(w, "Small", "Pair", "Box")) + ")"
	case "func(int) int":
		// It calls no other function value, which could come to be itself.
		return "(func(n int) int { return n*3 + " + w.variable("int") + " })"
	}
	return w.variable(typ)
}
