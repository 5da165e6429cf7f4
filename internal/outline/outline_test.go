package outline

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

var cases = []struct{ code, declares, needs string }{
	{"func f(X, n int) int { k := X; return k + n + g(m) }", "f", "g int m"},
	{"x := x * 2\ny, _ := x, p.q", "x y", ".q p x"},
	{"a := 1; b := a + c", "a b", "c"},
	{"for i := 0; i < n; i++ { t := i }", "", "n"},
	{"const (\n\tk = 1\n\tl\n)\ntype T struct{ v U }\nvar w = T{}", "T k l w", ".v U"},
	{"func (p *P[E]) Norm() {}", ".Norm", ".Norm E P"},
	{"P{x: y}; map[int]int{k: 1}", "", ".x P int k y"},
	{"%time z := f(1) // w", "z", "f"},
	{"func f(a int {\n\treturn b\n\nfunc g() {}", "f g", "a b f g int"},
	{"f := func( {", "f", "f"},
}

func TestOf(t *testing.T) {
	list := func(names Names) string { return strings.Join(slices.Sorted(maps.Keys(names)), " ") }
	for _, c := range cases {
		if o := Of(c.code); list(o.Declares) != c.declares || list(o.Needs) != c.needs {
			t.Errorf("%q declares %q and needs %q, want %q and %q", c.code, list(o.Declares), list(o.Needs), c.declares, c.needs)
		}
	}
	got := Of("import (\n\t\"math/rand/v2\"\n\tstr \"strings\"\n)").Imports
	if want := map[string]string{"rand": `import rand "math/rand/v2"`, "str": `import str "strings"`}; !maps.Equal(got, want) {
		t.Errorf("the imports are %q", got)
	}
}

func TestRename(t *testing.T) {
	const code = "// v\n%time v := v + s.v // v\ntype T struct{ v int }\nfunc (T) v() { _ = T{v: v}; g(\"v\") }"
	const want = "// v\n%time new := new + s.v // v\ntype T struct{ v int }\nfunc (T) v() { _ = T{v: new}; g(\"v\") }"
	if got := Rename(code, map[string]string{"v": "new"}); got != want {
		t.Errorf("got\n%s", got)
	}
}

func FuzzOf(f *testing.F) {
	for _, c := range cases {
		f.Add(c.code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		for name := range Of(code).Declares {
			if !strings.Contains(code, strings.TrimPrefix(name, ".")) {
				t.Errorf("%q declares %q", code, name)
			}
			if same := Rename(code, map[string]string{name: name}); same != code {
				t.Errorf("renaming %s to itself turns %q into %q", name, code, same)
			}
		}
	})
}
