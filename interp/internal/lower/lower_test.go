package lower

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/library"
	"github.com/eigenbook/eigenbook/interp/internal/randomgo"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// lowered is a cell, and its functions with their closures.
type lowered struct {
	*Program
	cell  *check.Cell
	funcs []*form.Func
}

func lowerCell(t *testing.T, code string) lowered {
	t.Helper()
	fset := token.NewFileSet()
	lib := library.New(fset)
	scope := check.NewScope(fset, lib, []string{"fmt"})
	cell, err := scope.Check(check.Request{Source: check.Source{Name: "cell", Text: code}})
	if err != nil {
		t.Fatal(err)
	}
	scope.Commit(cell)
	l := lowered{Program: New(fset, scope, lib, rt.New(nil), map[string]any{check.DefinedFunc: func(int) {}}), cell: cell}
	unit := l.Lower(cell)
	l.funcs = slices.AppendSeq(unit.Entries, maps.Values(unit.Definitions))
	for i := 0; i < len(l.funcs); i++ {
		for s := range l.funcs[i].Statements() {
			if closure, ok := s.(*form.Close); ok {
				l.funcs = append(l.funcs, closure.Func)
			}
		}
	}
	return l
}

func (l lowered) named(name string) *form.Func {
	return l.funcs[slices.IndexFunc(l.funcs, func(f *form.Func) bool { return f.Name == name })]
}

// Every tier relies on what package form promises.
func TestRandomProgramsKeepTheFormsRules(t *testing.T) {
	for seed := range uint64(8) {
		p := randomgo.New(seed)
		for _, f := range lowerCell(t, randomgo.Prelude+p.Functions+"func all() {\n"+strings.Join(p.Statements, "\n")+"\n}").funcs {
			if problem := brokenRule(f); problem != "" {
				t.Errorf("seed %d, %s: %s", seed, f.Name, problem)
			}
		}
	}
}

func brokenRule(f *form.Func) string {
	for _, block := range f.Blocks {
		switch last := block.Body[len(block.Body)-1].(type) {
		case *form.Goto, *form.Return, *form.Unreachable:
		default:
			return fmt.Sprintf("block %d ends with %T", block.Index, last)
		}
		for s := range (&form.Func{Blocks: []*form.Block{block}}).Statements() {
			if problem := brokenBy(s, block); problem != "" {
				return fmt.Sprintf("block %d has %s", block.Index, problem)
			}
		}
	}
	return ""
}

func brokenBy(s form.Stmt, block *form.Block) string {
	switch s := s.(type) {
	case *form.Goto:
		if _, polls := s.To.Body[0].(*form.Loop); s.To.Index <= block.Index && !polls {
			return "a loop that never polls"
		}
	case *form.Assign:
		if s.To.Type() != s.From.Type() {
			return fmt.Sprintf("an assignment of %v to %v", s.From.Type(), s.To.Type())
		}
	case *form.Call:
		for i, arg := range s.Args {
			if arg.Type() != s.Signature.In(i) {
				return fmt.Sprintf("an argument of %v for %v", arg.Type(), s.Signature)
			}
		}
	}
	for e := range form.Expressions(s) {
		isVariable := func(operand form.Expr) bool { _, ok := operand.(*form.Const); return !ok }
		if _, makes := e.(*form.Make); !makes && e.Operands() != nil && !slices.ContainsFunc(e.Operands(), isVariable) {
			if _, follows := e.(*form.Deref); !follows {
				return fmt.Sprintf("%T of constants", e)
			}
		}
	}
	return ""
}

func TestSitesFollowTheSource(t *testing.T) {
	l := lowerCell(t, `func f(a [][]int, p *int, i int) int {
		x := a[i][i] + 1
		y := x * 2
		return y +
			*p
	}`)
	var got []string
	for s := range l.named("f").Statements() {
		if site := form.SiteOf(s); site.Pos.IsValid() {
			got = append(got, fmt.Sprint(l.fset.Position(site.Pos).Line, site.WholeLine))
		}
	}
	if want := []string{"2 true", "5 false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNestedLoopsAreMarked(t *testing.T) {
	var inner []bool
	for _, loop := range lowerCell(t, "func f(n int) { for range n { for i := 0; i < n; i++ {} }; for n > 0 { n-- } }").named("f").Loops() {
		inner = append(inner, loop.Inner)
	}
	if want := []bool{false, true, false}; !slices.Equal(inner, want) {
		t.Errorf("got %v, want %v", inner, want)
	}
}

func TestVariablesAreSharedOnlyIfOtherCodeCanReachThem(t *testing.T) {
	l := lowerCell(t, `plain, pointed, captured, read := 1, 2, 3, 4
		func get() int { return read }
		for range 2 { plain += *(&pointed) + func() int { return captured }(); fmt.Println(&pointed) }`)
	var shared []string
	for _, v := range l.cell.Variables {
		if v.Shared {
			shared = append(shared, v.Name)
		}
	}
	if want := []string{"captured", "pointed", "read"}; !slices.Equal(slices.Sorted(slices.Values(shared)), want) {
		t.Errorf("got %q, want %q", shared, want)
	}
}
