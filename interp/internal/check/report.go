package check

import (
	"fmt"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// report words a pass's errors as the compiler does, adding the way out where a notebook has one.
func (p *plan) report(c *checked) Error {
	const most = 10
	var problems Error
	for _, e := range c.errs {
		place, _ := p.Locate(e.Pos)
		message := Tidy(e.Msg)
		if name, undefined := strings.CutPrefix(message, "undefined: "); undefined {
			message = p.explainUndefined(name, message)
		} else {
			message += p.explainOldTypes(c, message) + p.explainHiddenPackage(message)
		}
		problems = append(problems, Problem{place, message})
	}
	problems = slices.Compact(problems.sorted())
	return problems[:min(len(problems), most)]
}

func (p *plan) explainUndefined(name, message string) string {
	if d := p.declared[name]; d != nil && d.problem != "" {
		return d.problem
	}
	if b := p.names[name]; b != nil && b.problem != "" {
		return b.problem
	}
	for _, candidate := range p.library.Paths() {
		if path.Base(candidate) == name && (name != "rand" || candidate == "math/rand") {
			return fmt.Sprintf("%s (for the package, write: import %q)", message, candidate)
		}
	}
	return message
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
			return fmt.Sprintf(" (the variable %s hides the package: rename it, or write import %q first)", match[1], candidate)
		}
	}
	return ""
}

// explainOldTypes points out a variable whose type has since been redefined, if a message speaks of either.
func (p *plan) explainOldTypes(c *checked, message string) (hint string) {
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" .[]()&*{", r) })
	byID := func(a, b *Variable) int { return a.ID - b.ID }
	for _, v := range slices.SortedFunc(maps.Values(c.variables), byID) {
		name := p.redefined(v.Type, map[int]bool{})
		if name != "" && (slices.Contains(words, v.Name) || hint == "" && slices.Contains(words, name)) {
			hint = fmt.Sprintf(" (%s was made with an earlier definition of %s: run the cell that makes it again)", v.Name, name)
		}
	}
	return hint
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
