package extract

import (
	"cmp"
	"go/ast"
)

// Docs collects doc comments under Name, or Type.Member for a field or method,
// and the package's own under the empty name. Names for which keep is false are
// left out; members are judged by their own name.
func Docs(files []*ast.File, keep func(name string) bool) map[string]string {
	docs := docSet{text: map[string]string{}, keep: keep}
	for _, file := range files {
		docs.text[""] += file.Doc.Text()
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				owner := ""
				if decl.Recv.NumFields() > 0 {
					owner = typeName(decl.Recv.List[0].Type) + "."
				}
				docs.add(owner, decl.Name.Name, decl.Doc)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					docs.addSpec(spec, decl.Doc)
				}
			}
		}
	}
	return docs.text
}

type docSet struct {
	text map[string]string
	keep func(name string) bool
}

// add records the first of the comments that is present.
func (d docSet) add(owner, name string, comments ...*ast.CommentGroup) {
	if text := cmp.Or(comments...).Text(); text != "" && d.keep(name) {
		d.text[owner+name] = text
	}
}

func (d docSet) addSpec(spec ast.Spec, group *ast.CommentGroup) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			d.add("", name.Name, spec.Doc, spec.Comment, group)
		}
	case *ast.TypeSpec:
		d.add("", spec.Name.Name, spec.Doc, group, spec.Comment)
		var members []*ast.Field
		switch t := spec.Type.(type) {
		case *ast.StructType:
			members = t.Fields.List
		case *ast.InterfaceType:
			members = t.Methods.List
		}
		owner := spec.Name.Name + "."
		for _, member := range members {
			for _, name := range member.Names {
				d.add(owner, name.Name, member.Doc, member.Comment)
			}
			if member.Names == nil {
				d.add(owner, typeName(member.Type), member.Doc, member.Comment)
			}
		}
	}
}

// typeName is the bare name in a receiver's or an embedded field's type.
func typeName(expr ast.Expr) string {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.StarExpr:
		return typeName(expr.X)
	case *ast.IndexExpr:
		return typeName(expr.X)
	case *ast.IndexListExpr:
		return typeName(expr.X)
	}
	return ""
}
