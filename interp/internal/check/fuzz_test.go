package check

import (
	"errors"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

type noPackages struct{}

func (noPackages) Import(path string) (*types.Package, error) {
	return nil, errors.New("no package " + path)
}
func (noPackages) Paths() []string { return nil }

// Any two cells either check, or fail at a place in a cell without showing a generated name.
func FuzzCheck(f *testing.F) {
	f.Add("type T struct{ n int }\nv := T{1}", "func (t T) Get() int { return t.n }\nv := v.Get()\nv")
	f.Add("const k = 2\nf := func() int { return k }", "const k = \"s\"; var a, b = f(), 1")
	f.Add("package main\nimport \"x\"\nfunc main() {", "L: for i := 0; i < 3; i++ { break L }\n}")
	f.Add("func G[T any](x T) []T { return nil }\ns := G(struct{ a any }{})", "type any int\nfunc() { _ = s }()")
	f.Fuzz(func(t *testing.T, first, second string) {
		scope := NewScope(token.NewFileSet(), noPackages{}, nil)
		for _, text := range []string{first, second} {
			cell, err := scope.Check(Request{Source: Source{Name: "In[1]", Text: text}})
			if err == nil {
				scope.Commit(cell)
				for step := range cell.Steps {
					scope.Bind(cell, step)
				}
				continue
			}
			var problems Error
			if !errors.As(err, &problems) {
				t.Fatalf("%v is no Error", err)
			}
			if p := problems[0]; p.Place.Line == 0 || strings.Contains(p.Message, "·") && !strings.Contains(first+second, "·") {
				t.Fatalf("%q gave %+v", text, p)
			}
		}
	})
}
