package assist

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/check"
)

// Inspect describes the name at the cursor, or else the function whose
// arguments the cursor is among. It is empty if there is neither.
func (a *Assistant) Inspect(code string, cursor int) string {
	if len(code) > maxSize {
		return ""
	}
	cursor = clamp(code, cursor)
	before := scan(code[:cursor])
	if before.inComment {
		return ""
	}
	if before.inString && before.importing {
		path, _, _ := strings.Cut(code[before.last.offset+1:], before.last.text[:1])
		return a.describePath(path)
	}
	var places []int
	if !before.inString {
		places = append(places, cursor)
	}
	for _, b := range slices.Backward(before.open) {
		if b.before.tok == token.IDENT && b.lexeme.tok != token.LBRACK && len(places) < 4 {
			places = append(places, b.before.offset)
		}
	}
	for _, place := range places {
		if start, end := wordAt(code, place); token.IsIdentifier(code[start:end]) {
			s := a.locate(code, start, end)
			// At an argument such as nil, the call is what is being asked about.
			if obj := a.objectAt(s); obj != nil && (obj.Pkg() != nil || place != cursor || len(places) == 1 || isCallable(obj)) {
				return a.describe(obj, s.Draft)
			}
		}
	}
	return ""
}

func isCallable(obj types.Object) bool {
	_, builtin := obj.(*types.Builtin)
	return builtin || isFunc(obj)
}

// Lookup describes an expression's last name, such as that of dimred.PCA, or an import path.
func (a *Assistant) Lookup(name string) string {
	if text := a.Inspect(name, len(name)); text != "" && !strings.Contains(name, "/") {
		return text
	}
	return a.describePath(strings.Trim(name, `"`))
}

func (a *Assistant) describePath(path string) string {
	pkg, err := a.Library.Import(path)
	if err != nil {
		return ""
	}
	return a.describe(types.NewPkgName(token.NoPos, check.Hooks, pkg.Name(), pkg), nil)
}

func (a *Assistant) objectAt(s site) types.Object {
	id, ok := s.around(0).(*ast.Ident)
	if !ok {
		return nil
	}
	if obj := s.Info.ObjectOf(id); obj != nil {
		return obj
	}
	// The checker gives up on a name that is wrong where it stands, such as T.Field.
	candidates, _ := s.fieldNames()
	if x := s.operand(); x != nil {
		if candidates = a.selectable(s, x); s.Info.Types[x].IsType() {
			candidates = members(s.Info.TypeOf(x), true)
		}
	} else if pkg := a.packageOf(s, id); pkg != nil {
		return types.NewPkgName(token.NoPos, check.Hooks, id.Name, pkg)
	}
	if i := slices.IndexFunc(candidates, func(obj types.Object) bool { return obj.Name() == id.Name && visible(obj) }); i >= 0 {
		return candidates[i]
	}
	return nil
}

// page is help being written.
type page struct {
	*Assistant
	draft      *check.Draft
	paragraphs []string
}

func (p *page) add(text string) {
	if text = strings.TrimRight(text, "\n"); text != "" {
		p.paragraphs = append(p.paragraphs, text)
	}
}

func (a *Assistant) describe(obj types.Object, draft *check.Draft) string {
	p := &page{Assistant: a, draft: draft}
	p.add(declaration(obj))
	p.add(p.doc(obj))
	switch obj := obj.(type) {
	case *types.PkgName:
		p.addContents(obj.Imported())
	case *types.TypeName:
		p.addMembers(obj.Type())
	case *types.Func:
		// Options are most of what there is to know about a call that takes them.
		for param := range obj.Signature().Params().Variables() {
			if t := named(param.Type()); t != nil && strings.HasSuffix(t.Obj().Name(), "Options") {
				p.addFields("Fields of "+Spell(t), t)
			}
		}
	case *types.Var:
		if t := named(obj.Type()); t != nil && t.Obj().Pkg() != nil {
			p.add(p.doc(t.Obj()))
		}
		p.addMembers(obj.Type())
	}
	return strings.Join(p.paragraphs, "\n\n")
}

func named(t types.Type) *types.Named {
	n, _ := types.Unalias(pointee(t)).(*types.Named)
	return n
}

// declaration is the one line that introduces an object.
func declaration(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return fmt.Sprintf("import %q", obj.Imported().Path())
	case *types.Builtin:
		return "built-in function " + obj.Name()
	case *types.Const:
		return check.Tidy(types.ObjectString(obj, qualify)) + " = " + obj.Val().String()
	case *types.TypeName:
		if _, isNamed := obj.Type().(*types.Named); isNamed {
			return "type " + Spell(obj.Type()) + " " + Outline(obj.Type())
		}
	}
	return check.Tidy(types.ObjectString(obj, qualify))
}

func (p *page) addMembers(t types.Type) {
	p.addFields("Fields", t)
	methods := slices.DeleteFunc(members(t, true), func(obj types.Object) bool { return !isFunc(obj) })
	slices.SortFunc(methods, func(a, b types.Object) int { return cmp.Compare(a.Name(), b.Name()) })
	var lines []string
	for _, method := range methods {
		lines = append(lines, method.Name()+strings.TrimPrefix(Spell(method.Type()), "func"))
	}
	p.addList("Methods", lines)
}

func (p *page) addFields(title string, t types.Type) {
	var lines []string
	for _, field := range fields(t) {
		lines = append(lines, field.Name()+" "+Spell(field.Type()))
		for line := range strings.Lines(p.doc(field)) {
			lines = append(lines, "    "+strings.TrimSuffix(line, "\n"))
		}
	}
	p.addList(title, lines)
}

// addContents lists a package's functions and types by name.
func (p *page) addContents(pkg *types.Package) {
	var functions, typeNames []string
	for _, name := range pkg.Scope().Names() {
		switch obj := pkg.Scope().Lookup(name); obj.(type) {
		case *types.Func, *types.Builtin:
			functions = append(functions, name)
		case *types.TypeName:
			typeNames = append(typeNames, name)
		}
	}
	p.addList("Functions", wrap(functions))
	p.addList("Types", wrap(typeNames))
}

// wrap sets the exported names in lines as long as a doc comment's.
func wrap(names []string) (lines []string) {
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) }) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(name) < 76 {
			lines[last] += " " + name
		} else {
			lines = append(lines, name)
		}
	}
	return lines
}

func (p *page) addList(title string, lines []string) {
	if len(lines) > 0 {
		p.add(title + ":\n    " + strings.Join(lines, "\n    "))
	}
}

// doc returns a library's doc comment, or the // lines above a cell's declaration, or else the comment after it.
func (p *page) doc(obj types.Object) string {
	if _, isPackage := obj.(*types.PkgName); isPackage {
		return p.Library.Doc(obj)
	}
	text, offset, inCell := p.Scope.Origin(obj, p.draft)
	if !inCell {
		return p.Library.Doc(obj)
	}
	start := lineStart(text, offset)
	if _, isVar := obj.(*types.Var); isVar && strings.ContainsAny(text[start:offset], "({") {
		return "" // a comment above this line is about something else
	}
	var comment ast.CommentGroup
	for start > 0 {
		above := lineStart(text, start-1)
		line := strings.TrimSpace(text[above:start])
		if !strings.HasPrefix(line, "//") {
			break
		}
		comment.List, start = append(comment.List, &ast.Comment{Text: line}), above
	}
	slices.Reverse(comment.List)
	line := text[offset:lineEnd(text, offset)]
	if end := scan(line); comment.List == nil && end.inComment {
		_, remark, _ := strings.Cut(line[end.last.offset+len(end.last.text):], "//")
		return strings.TrimSpace(remark)
	}
	return comment.Text()
}
