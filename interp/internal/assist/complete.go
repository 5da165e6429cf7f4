package assist

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// placeholder stands for the word being typed, which may be empty or a keyword.
const placeholder = "_cursor_"

// Complete lists what could stand at the cursor.
func (a *Assistant) Complete(code string, cursor int) lang.Completions {
	cursor = clamp(code, cursor)
	if len(code) > maxSize {
		return lang.Completions{Start: cursor, End: cursor}
	}
	start, end := wordAt(code, cursor)
	var candidates []lang.Candidate
	switch before := scan(code[:cursor]); {
	case before.inComment:
	case before.inString && before.importing:
		start = before.last.offset + 1
		for _, p := range a.Library.Paths() {
			candidates = append(candidates, lang.Candidate{Text: p, Kind: "module"})
		}
		return lang.Completions{Start: start, End: cursor, Candidates: matchingPaths(candidates, code[start:cursor])}
	case before.inString:
		return CompleteFile(code, before.last.offset+1, cursor)
	case before.last.tok == token.INT || before.last.tok == token.FLOAT:
		if before.last.offset+len(before.last.text) == cursor {
			break
		}
		fallthrough
	default:
		candidates = a.candidates(a.locate(code[:start]+placeholder+code[end:], start, start+len(placeholder)), start == cursor)
	}
	return Matching(candidates, code, start, cursor)
}

// Matching keeps the candidates that begin with code[start:cursor], in any
// letter case if none does exactly, and sorts them.
func Matching(candidates []lang.Candidate, code string, start, cursor int) lang.Completions {
	typed := code[start:cursor]
	if !slices.ContainsFunc(candidates, func(c lang.Candidate) bool { return strings.HasPrefix(c.Text, typed) }) {
		candidates = slices.DeleteFunc(candidates, func(c lang.Candidate) bool {
			return !strings.HasPrefix(strings.ToLower(c.Text), strings.ToLower(typed))
		})
	} else {
		candidates = slices.DeleteFunc(candidates, func(c lang.Candidate) bool { return !strings.HasPrefix(c.Text, typed) })
	}
	slices.SortFunc(candidates, func(a, b lang.Candidate) int { return cmp.Compare(a.Text, b.Text) })
	return lang.Completions{Start: start, End: cursor, Candidates: candidates}
}

// matchingPaths also finds a package by its last element, as in "distuv".
func matchingPaths(candidates []lang.Candidate, typed string) []lang.Candidate {
	return slices.DeleteFunc(candidates, func(c lang.Candidate) bool {
		return !strings.HasPrefix(c.Text, typed) && !strings.HasPrefix(path.Base(c.Text), typed)
	})
}

// CompleteFile lists the files whose path begins with code[start:cursor].
func CompleteFile(code string, start, cursor int) lang.Completions {
	dir, name := path.Split(code[start:cursor])
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // most strings are not paths
	var candidates []lang.Candidate
	for _, entry := range entries {
		text := entry.Name()
		if entry.IsDir() {
			text += "/"
		}
		if text[0] != '.' || name != "" {
			candidates = append(candidates, lang.Candidate{Text: text, Kind: "path"})
		}
	}
	return Matching(candidates, code, start+len(dir), cursor)
}

// candidates lists what the site's identifier could be.
func (a *Assistant) candidates(s site, nothingTyped bool) []lang.Candidate {
	if x := s.operand(); x != nil {
		return candidatesFor(a.selectable(s, x))
	}
	names, only := s.fieldNames()
	if only || nothingTyped && names != nil {
		return candidatesFor(names)
	}
	list := candidatesFor(append(names, a.inScope(s)...))
	for tok := token.BREAK; tok <= token.VAR; tok++ {
		list = append(list, lang.Candidate{Text: tok.String(), Kind: "keyword"})
	}
	return list
}

// selectable lists what can follow x and a dot.
func (a *Assistant) selectable(s site, x ast.Expr) (list []types.Object) {
	if pkg := a.packageOf(s, x); pkg != nil {
		for _, name := range pkg.Scope().Names() {
			list = append(list, pkg.Scope().Lookup(name))
		}
		return list
	}
	operand, ok := s.Info.Types[x]
	if !ok {
		return nil
	}
	list = members(operand.Type, operand.Addressable())
	if operand.IsType() {
		return slices.DeleteFunc(list, func(obj types.Object) bool { return !isFunc(obj) })
	}
	return list
}

func isFunc(obj types.Object) bool {
	_, ok := obj.(*types.Func)
	return ok
}

// fieldNames lists the fields still unset, if the identifier could be a key in
// a struct literal, and says whether it can be nothing else.
func (s site) fieldNames() (list []types.Object, only bool) {
	literal, ok := s.around(1).(*ast.CompositeLit)
	if pair, isPair := s.around(1).(*ast.KeyValueExpr); isPair && pair.Key == s.path[0] {
		literal, ok = s.around(2).(*ast.CompositeLit)
	}
	if !ok || literal.Type == s.path[0] || s.Info.TypeOf(literal) == nil {
		return nil, false
	}
	list = fields(s.Info.TypeOf(literal))
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			only = list != nil
			key, _ := pair.Key.(*ast.Ident)
			list = slices.DeleteFunc(list, func(field types.Object) bool { return key != nil && field.Name() == key.Name })
		} else if element != s.path[0] {
			return nil, false
		}
	}
	return list, only
}

// inScope lists every name that the site can see, the innermost first.
func (a *Assistant) inScope(s site) (list []types.Object) {
	add := func(scope *types.Scope, keep func(types.Object) bool) {
		for _, name := range scope.Names() {
			if obj := scope.Lookup(name); keep(obj) {
				list = append(list, obj)
			}
		}
	}
	inFunction := false
	for _, node := range s.path {
		switch fn := node.(type) {
		case *ast.FuncDecl:
			node, inFunction = fn.Type, fn.Name.Name != "_"
		case *ast.FuncLit:
			node = fn.Type
		}
		if scope := s.Info.Scopes[node]; scope != nil {
			add(scope, func(obj types.Object) bool {
				_, found := scope.LookupParent(obj.Name(), s.path[0].Pos())
				return found == obj
			})
		}
	}
	if inFunction {
		for name, t := range s.Variables() {
			list = append(list, types.NewVar(token.NoPos, s.Package, name, t))
		}
	}
	all := func(types.Object) bool { return true }
	add(s.Package.Scope().Child(0), all) // the cell's imports
	add(s.Package.Scope(), all)
	for _, name := range a.Scope.Names() {
		// A package is not loaded just to offer its name.
		if _, _, importPath := a.Scope.Lookup(name); importPath != "" {
			list = append(list, types.NewPkgName(token.NoPos, check.Hooks, name, types.NewPackage(importPath, name)))
		} else if obj := a.Scope.Object(name); obj != nil {
			list = append(list, obj)
		}
	}
	add(types.Universe, all)
	return list
}

// candidatesFor describes the first visible object of each name.
func candidatesFor(objects []types.Object) (list []lang.Candidate) {
	seen := map[string]bool{}
	for _, obj := range objects {
		if seen[obj.Name()] || !visible(obj) {
			continue
		}
		seen[obj.Name()] = true
		c := lang.Candidate{Text: obj.Name(), Kind: "variable"}
		if obj.Type() != types.Typ[types.Invalid] {
			c.Signature = Spell(obj.Type())
		}
		switch obj := obj.(type) {
		case *types.Func, *types.Builtin:
			c.Kind = "function"
		case *types.Const, *types.Nil:
			c.Kind = "constant"
		case *types.TypeName:
			c.Kind, c.Signature = "type", Outline(obj.Type())
		case *types.PkgName:
			c.Kind, c.Signature = "module", obj.Imported().Path()
		case *types.Var:
			if obj.IsField() {
				c.Kind = "field"
			}
		}
		list = append(list, c)
	}
	return list
}

// Outline spells what a type is made of, leaving out its members.
func Outline(t types.Type) string {
	switch t.Underlying().(type) {
	case *types.Struct:
		return "struct"
	case *types.Interface:
		return "interface"
	}
	return Spell(t.Underlying())
}
