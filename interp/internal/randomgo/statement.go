package randomgo

import (
	"fmt"
	"slices"
	"strings"
)

func (w *writer) block(depth int) string {
	return w.scoped(func() string {
		var lines []string
		for range 1 + w.IntN(4) {
			lines = append(lines, w.statement(depth))
		}
		return strings.Join(lines, "\n")
	})
}

// target returns a place that can be assigned without a panic, and its type.
func (w *writer) target() (place, typ string) {
	writable := slices.DeleteFunc(slices.Clone(w.vars), func(v variable) bool { return v.readOnly })
	v := choose(w, writable...)
	if w.IntN(3) == 0 {
		return v.name, v.typ
	}
	switch v.typ {
	case "Pair", "*Pair":
		return v.name + ".a", "int"
	case "Box":
		part := choose(w, [2]string{".B", "string"}, [2]string{".Pair", "Pair"}, [2]string{".grid[" + w.index(1) + "]", "int16"})
		return v.name + part[0], part[1]
	case "[3]int16":
		return v.name + "[" + w.index(1) + "]", "int16"
	case "[]int":
		return v.name + "[" + w.index(1) + "]", "int"
	case "map[uint8]int":
		return v.name + "[" + w.expr("uint8", 1) + "]", "int"
	}
	return v.name, v.typ
}

func (w *writer) statement(depth int) string {
	simple := []func() string{w.assignment, w.assignment, w.update, w.update, w.call, w.jump, w.risk,
		func() string { return w.declare(choose(w, allTypes...)) },
		func() string { return printed(choose(w, w.vars...)) },
		func() string { return fmt.Sprintf("(%s).Grow(%s)", w.variable("*Pair"), w.expr("int", 1)) },
	}
	if depth == 0 || w.IntN(2) == 0 {
		return choose(w, simple...)()
	}
	return choose(w, w.branch, w.loop, w.loop, w.selection, w.typeSwitch, w.closures)(depth - 1)
}

func (w *writer) assignment() string {
	var places, values []string
	for range 1 + w.IntN(3) {
		place, typ := w.target()
		places, values = append(places, place), append(values, w.expr(typ, 3))
	}
	return strings.Join(places, ", ") + " = " + strings.Join(values, ", ")
}

func (w *writer) update() string {
	switch place, typ := w.target(); {
	case slices.Contains(integers, typ):
		return place + choose(w, "++", "--", " += "+w.expr(typ, 2), " ^= "+w.expr(typ, 2), " *= "+w.expr(typ, 1), " <<= 1")
	case slices.Contains(floats, typ):
		return place + choose(w, " += ", " -= ") + w.expr(typ, 2)
	}
	return w.assignment()
}

func (w *writer) call() string {
	if len(w.functions) == 0 || len(w.loops) > 1 {
		return w.update()
	}
	f := choose(w, w.functions...)
	var args, names []string
	for _, t := range f.params {
		args = append(args, w.expr(t, 2))
	}
	for _, t := range f.results {
		names = append(names, w.bind(t, false))
	}
	return fmt.Sprintf("%s := %s(%s); _ = %s", strings.Join(names, ", "), f.name, strings.Join(args, ", "), strings.Join(names, "; _ = "))
}

func (w *writer) jump() string {
	if len(w.loops) == 0 {
		return w.update()
	}
	return fmt.Sprintf("if %s { %s %s }", w.expr("bool", 2), choose(w, "break", "continue"), choose(w, w.loops...))
}

// risk writes a statement that may panic, and recovers.
func (w *writer) risk() string {
	n := fmt.Sprintf("%s%%5", w.variable("int"))
	value := choose(w, w.variable("[]int")+"["+n+"]", w.variable("[]int")+"[:3:3]["+n+":]", w.variable("[3]int16")+"["+n+"]",
		w.variable("string")+"[:"+n+"]", "7 / ("+n+")", "1 << ("+n+")", w.variable("Shape")+".(Small)")
	return fmt.Sprintf("func() { defer report(); fmt.Println(%s) }()", value)
}

func (w *writer) branch(depth int) string {
	return fmt.Sprintf("if %s {\n%s\n}", w.expr("bool", 3), w.block(depth)) + choose(w, "", " else {\n"+w.block(depth)+"\n}")
}

func (w *writer) loop(depth int) string {
	return w.scoped(func() string {
		label, sequence, text := w.fresh("L"), choose(w, w.variable("[]int"), w.variable("[3]int16")), w.variable("string")
		i := w.bind("int", true)
		head := choose(w, "%[1]s := 0; %[1]s < 3; %[1]s++", "%[1]s := range 2", "%[1]s := 4; %[1]s > 0; %[1]s -= 2", "%[1]s := range ("+text+")",
			"%[1]s := range func(yield func(int) bool) { _ = yield(7) && yield(1) }")
		first := ""
		if w.IntN(3) == 0 {
			head, first = "%[1]s, element := range ("+sequence+")", "fmt.Println(element)"
		}
		w.loops = append(w.loops, label)
		defer func() { w.loops = w.loops[:len(w.loops)-1] }()
		return fmt.Sprintf("%s:\nfor %s {\nif %s < 0 { break %[1]s }\n%[4]s\n%s\n}", label, strings.ReplaceAll(head, "%[1]s", i), i, first, w.block(depth))
	})
}

func (w *writer) selection(depth int) string {
	return fmt.Sprintf("switch %s & 3 {\ncase 0, 2:\n%s\n%s\ndefault:\n%s\ncase 1:\n%s\n}",
		w.variable("uint8"), w.block(depth), choose(w, "", "fallthrough"), w.block(depth), w.block(depth))
}

func (w *writer) typeSwitch(depth int) string {
	text := fmt.Sprintf("switch value := any(%s).(type) {\n", w.expr(choose(w, "Shape", "Small", "Pair", "int8", "Celsius", "float64"), 1))
	for _, i := range w.Perm(5)[:3] {
		typ := []string{"Small", "Pair", "Shape", "int8", "float64"}[i]
		text += w.scoped(func() string {
			return fmt.Sprintf("case %s:\n%s := value; _ = %[2]s\n%s\n", typ, w.bind(typ, false), w.block(depth))
		})
	}
	return text + "}"
}

// closures makes a closure in each turn of a loop, and calls them afterwards.
func (w *writer) closures(depth int) string {
	loops := w.loops
	w.loops = nil
	defer func() { w.loops = loops }()
	return w.scoped(func() string {
		i := w.bind("int", true)
		return fmt.Sprintf("{\nvar later []func()\nfor %[1]s := 0; %[1]s < 2; %[1]s++ {\nlater = append(later, func() {\n%s\n})\n}\nlater[1]()\nlater[0]()\n}", i, w.block(depth))
	})
}
