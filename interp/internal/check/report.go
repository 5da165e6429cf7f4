package check

import (
	"fmt"
	"go/types"
	"maps"
	"path"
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
			message += p.explainOldTypes(c, message)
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

// explainOldTypes points out a variable in a message whose type has since been redefined.
func (p *plan) explainOldTypes(c *checked, message string) string {
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" .[]()&*", r) })
	byID := func(a, b *Variable) int { return a.ID - b.ID }
	for _, v := range slices.SortedFunc(maps.Values(c.variables), byID) {
		if name := p.redefined(v.Type); name != "" && slices.Contains(words, v.Name) {
			return fmt.Sprintf(" (%s was made with an earlier definition of %s: run the cell that makes it again)", v.Name, name)
		}
	}
	return ""
}

func (p *plan) redefined(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && p.ID(named.Obj()) != 0 {
		name := named.Obj().Name()
		current := p.identities[name]
		if _, obj, _ := p.Lookup(name); current == 0 {
			if obj, ok := obj.(*types.TypeName); ok {
				current = p.ID(obj)
			}
		}
		if current != 0 && current != p.ID(named.Obj()) {
			return name
		}
	}
	for _, part := range Parts(t) {
		if name := p.redefined(part); name != "" {
			return name
		}
	}
	return ""
}
