package check

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/eigenbook/eigenbook/interp/internal/hint"
)

// report words a pass's errors as the compiler does, adding the way out where a notebook has one.
func (p *plan) report(c *checked) Error {
	const most = 10
	var problems Error
	for _, e := range c.errs {
		place, _ := p.Locate(e.Pos)
		message := Tidy(e.Msg)
		name, undefined := strings.CutPrefix(message, "undefined: ")
		if problem := p.problemOf(name); undefined && problem != "" {
			message = problem
		} else {
			message = hint.Join(message, cmp.Or(p.explainOldTypes(c, message), p.explainHiddenPackage(message),
				hint.ForTypes(place.mistake(message)), p.explainMissingImport(message)))
		}
		problems = append(problems, Problem{place, message})
	}
	problems = slices.Compact(problems.sorted())
	return problems[:min(len(problems), most)]
}

// problemOf returns why a name's declaration no longer compiles, or "".
func (p *plan) problemOf(name string) string {
	if d := p.declared[name]; d != nil && d.problem != "" {
		return d.problem
	}
	return cmp.Or(p.names[name], new(binding)).problem
}

func (p *plan) explainMissingImport(message string) string {
	for _, candidate := range p.library.Paths() {
		if name := path.Base(candidate); message == "undefined: "+name && (name != "rand" || candidate == "math/rand") {
			return hint.Say(hint.Import, candidate)
		}
	}
	return ""
}

// printNotes points from the builtin print, and from a println that would show an address, to fmt.Println.
func (p *plan) printNotes(c *checked) []string {
	for n := range ast.Preorder(c.file) {
		call, ok := n.(*ast.CallExpr)
		if !ok || p.program {
			continue
		}
		isOpaque := func(arg ast.Expr) bool { _, basic := c.info.TypeOf(arg).Underlying().(*types.Basic); return !basic }
		builtin, ok := typeutil.Callee(c.info, call).(*types.Builtin)
		if ok && (builtin.Name() == "print" || builtin.Name() == "println" && slices.ContainsFunc(call.Args, isOpaque)) {
			if p.sources[p.fset.File(call.Pos())].source == p.source {
				return []string{hint.Say(hint.Print, builtin.Name())}
			}
		}
	}
	return nil
}

var undefinedMember = regexp.MustCompile(`^(\w+)\.(\w+) undefined`)

// explainHiddenPackage points out a variable that stands where a package was meant.
func (p *plan) explainHiddenPackage(message string) string {
	match := undefinedMember.FindStringSubmatch(message)
	for _, candidate := range p.library.Paths() {
		if match == nil || path.Base(candidate) != match[1] {
			continue
		}
		if pkg, err := p.library.Import(candidate); err == nil && pkg.Scope().Lookup(match[2]) != nil {
			return hint.Say(hint.HiddenPackage, match[1], candidate)
		}
	}
	return ""
}

// explainOldTypes points out a variable whose type has since been redefined, if a message speaks of either.
func (p *plan) explainOldTypes(c *checked, message string) (advice string) {
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" .[]()&*{", r) })
	byID := func(a, b *Variable) int { return a.ID - b.ID }
	for _, v := range slices.SortedFunc(maps.Values(c.variables), byID) {
		name := p.redefined(v.Type, map[int]bool{})
		if name != "" && (slices.Contains(words, v.Name) || advice == "" && slices.Contains(words, name)) {
			advice = hint.Say(hint.OldType, v.Name, name)
		}
	}
	return advice
}

// redefined returns the name of an outdated type within t, or "".
func (p *plan) redefined(t types.Type, seen map[int]bool) string {
	parts, outdated := Parts(t), ""
	if named, ok := types.Unalias(t).(*types.Named); ok && p.ID(named.Obj()) != 0 && !seen[p.ID(named.Obj())] {
		name, id := named.Obj().Name(), p.ID(named.Obj())
		seen[id], parts = true, append(parts, named.Underlying())
		current := p.identities[name]
		if _, obj, _ := p.Lookup(name); current == 0 {
			if obj, ok := obj.(*types.TypeName); ok {
				current = p.ID(obj)
			}
		}
		if current != 0 && current != id {
			outdated = name
		}
	}
	for _, part := range parts {
		if name := p.redefined(part, seen); name != "" {
			return name // which is why the outer type has changed
		}
	}
	return outdated
}
