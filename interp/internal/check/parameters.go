package check

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Declares returns the top-level variables and constants that a cell declares.
func Declares(code string) (names []string) {
	x, err := NewScope(token.NewFileSet(), nil, nil).parse(&Source{Text: code})
	if err != nil {
		return nil
	}
	for _, d := range x.decls {
		if d, ok := d.(*ast.GenDecl); ok {
			x.statements = append(x.statements, &ast.DeclStmt{Decl: d})
		}
	}
	for _, stmt := range x.statements {
		for _, id := range definedBy(stmt) {
			names = append(names, id.Name)
		}
	}
	return names
}

// setParameters replaces the value in the first declaration of each named variable or constant.
func (p *plan) setParameters(parameters map[string]string, first *checked) error {
	if len(parameters) == 0 {
		return nil
	}
	slots := map[string]parameter{}
	for _, stmt := range p.statements {
		if d, ok := stmt.(*ast.DeclStmt); ok {
			findParameters(slots, d.Decl)
		} else if assign, ok := stmt.(*ast.AssignStmt); ok && len(assign.Lhs) == len(assign.Rhs) {
			for _, id := range definedBy(assign) {
				addParameter(slots, id, &assign.Rhs[slices.Index(assign.Lhs, ast.Expr(id))])
			}
		}
	}
	for _, d := range p.values {
		findParameters(slots, d)
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		slot, ok := slots[name]
		if !ok {
			return Error{{Place{Cell: p.source.Name}, fmt.Sprintf("cannot set %s: this cell does not give it a value of its own, as in %[1]s := 1", name)}}
		}
		value, err := p.parameterValue(parameters[name], first.info.ObjectOf(slot.name).Type())
		if err != nil {
			return p.Refuse(slot.name.Pos(), fmt.Sprintf("cannot set %s to %q: %v", name, parameters[name], err))
		}
		*slot.value = value
	}
	return nil
}

type parameter struct {
	name  *ast.Ident
	value *ast.Expr
}

func addParameter(slots map[string]parameter, name *ast.Ident, value *ast.Expr) {
	if _, seen := slots[name.Name]; !seen {
		slots[name.Name] = parameter{name, value}
	}
}

func findParameters(slots map[string]parameter, d ast.Decl) {
	for _, spec := range d.(*ast.GenDecl).Specs {
		spec := spec.(*ast.ValueSpec)
		if len(spec.Names) == 1 && len(spec.Values) == 0 && spec.Type != nil {
			spec.Values = []ast.Expr{&ast.StarExpr{X: &ast.CallExpr{Fun: ast.NewIdent("new"), Args: []ast.Expr{spec.Type}}}}
		}
		for i := range spec.Values {
			if len(spec.Names) == len(spec.Values) {
				addParameter(slots, spec.Names[i], &spec.Values[i])
			}
		}
	}
}

// parameterValue reads text as a constant of a basic type, or as a list of them with commas between.
func (p *plan) parameterValue(text string, t types.Type) (ast.Expr, error) {
	source, err := parameterSource(text, t)
	if err != nil {
		return nil, err
	}
	return parser.ParseExprFrom(p.fset, "", source, parser.SkipObjectResolution)
}

func parameterSource(text string, t types.Type) (string, error) {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		var elems []string
		for part := range strings.SplitSeq(strings.Trim(text, "[]"), ",") {
			elem, err := parameterSource(strings.TrimSpace(part), slice.Elem())
			if err != nil {
				return "", err
			}
			elems = append(elems, elem)
		}
		return fmt.Sprintf("[]%v{%s}", slice.Elem().Underlying(), strings.Join(elems, ",")), nil
	}
	basic, ok := types.Default(t).Underlying().(*types.Basic)
	switch {
	case !ok:
		return "", fmt.Errorf("a parameter is a number, a string, a bool or a list of them, not %v", t)
	case basic.Info()&types.IsString != 0:
		return strconv.Quote(text), nil
	case basic.Info()&types.IsBoolean != 0:
		text = strings.ToLower(text)
	}
	if _, err := types.Eval(token.NewFileSet(), nil, token.NoPos, fmt.Sprintf("%v(%s)", basic, text)); err != nil {
		return "", fmt.Errorf("it is not a value of type %v", basic)
	}
	if basic.Info()&types.IsFloat != 0 {
		return "1.0 * (" + text + ")", nil // an untyped constant stays a float
	}
	return text, nil
}
