// Package extract derives symbol tables and doc comments from a package. It
// serves the generator of the built-in library and the import of outside modules.
package extract

import (
	"bytes"
	"fmt"
	"go/types"
)

// Imports writes the import declarations that [Table] needs.
func Imports(w *bytes.Buffer, pkgs []*types.Package) {
	for i, pkg := range pkgs {
		name := "_"
		for _, symbol := range pkg.Scope().Names() {
			if expression(i, pkg.Scope().Lookup(symbol)) != "" {
				name = alias(i)
				break
			}
		}
		fmt.Fprintf(w, "import %s %q\n", name, pkg.Path())
	}
}

// Table writes the variable Packages, a []symbol.Package. The file must declare
// the two types of package symbol under the names table and entry.
func Table(w *bytes.Buffer, pkgs []*types.Package) {
	w.WriteString("\n// Packages holds every package's symbols.\nvar Packages = []table{\n")
	for i, pkg := range pkgs {
		fmt.Fprintf(w, "{Path: %q, Symbols: []entry{\n", pkg.Path())
		for _, name := range pkg.Scope().Names() {
			if value := expression(i, pkg.Scope().Lookup(name)); value != "" {
				fmt.Fprintf(w, "{Name: %q, Value: %s},\n", name, value)
			}
		}
		w.WriteString("}},\n")
	}
	w.WriteString("}\n")
}

// alias names the i'th import, since packages' own names collide.
func alias(i int) string { return fmt.Sprint("p", i) }

// expression is the Go source of a symbol's value, or empty if it has none.
func expression(i int, obj types.Object) string {
	if !obj.Exported() {
		return ""
	}
	if t, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok && t.TypeParams().Len() > 0 {
		// An instance, such as a variable's type, keeps its origin's parameters.
		if instance, ok := t.(interface{ TypeArgs() *types.TypeList }); !ok || instance.TypeArgs().Len() == 0 {
			return ""
		}
	}
	name := alias(i) + "." + obj.Name()
	switch obj.(type) {
	case *types.Func:
		return name
	case *types.Const:
		if t, ok := types.Unalias(obj.Type()).(*types.Named); ok && (!t.Obj().Exported() || t.Obj().Pkg() != obj.Pkg()) {
			return name
		}
	case *types.Var:
		return "&" + name
	case *types.TypeName:
		if constraint, ok := obj.Type().Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
			return ""
		}
		return "(*" + name + ")(nil)"
	}
	return ""
}
