package library

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/modules"
)

// deriveTwin makes a twin from an outside package's own source. It keeps the
// generic functions, and the private declarations of which a copy is as good as
// the original; exported names mean the compiled ones. Whatever needs more, such
// as a private variable, fails to check and is dropped.
func (l *Library) deriveTwin(pkg *modules.Package) *Source {
	files := parse(l.fset, pkg, 0)
	declared := map[string]bool{}
	for _, file := range files {
		file.Decls = l.copyable(file.Decls, declared)
	}
	original := l.packages[pkg.ImportPath]
	for {
		twin := types.NewPackage(twinPath(pkg.ImportPath), original.Name())
		for _, name := range original.Scope().Names() {
			obj := original.Scope().Lookup(name)
			if fn, ok := obj.(*types.Func); obj.Exported() && (!ok || fn.Signature().TypeParams().Len() == 0) {
				twin.Scope().Insert(obj)
			}
		}
		source, errs := l.check(twin, files, pkg.Module.GoVersion)
		var faults []token.Pos
		for _, err := range errs {
			if !strings.HasSuffix(err.Msg, "and not used") {
				faults = append(faults, err.Pos)
			}
		}
		for id, obj := range source.Info.Uses {
			// With the package's own min dropped, the built-in must not stand in.
			if obj.Parent() == types.Universe && declared[id.Name] {
				faults = append(faults, id.Pos())
			}
		}
		if len(faults) == 0 {
			return source
		}
		if !dropAt(files, faults) {
			return &Source{Pkg: types.NewPackage(twin.Path(), twin.Name())}
		}
	}
}

// copyable filters a file's declarations, and notes every name that they declare.
func (l *Library) copyable(decls []ast.Decl, declared map[string]bool) (kept []ast.Decl) {
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			declared[decl.Name.Name] = declared[decl.Name.Name] || decl.Recv == nil
			private := !decl.Name.IsExported() && decl.Name.Name != "init"
			if decl.Recv == nil && decl.Body != nil && (private || decl.Type.TypeParams != nil) {
				kept = append(kept, decl)
			}
		case *ast.GenDecl:
			decl.Specs = slices.DeleteFunc(decl.Specs, func(spec ast.Spec) bool { return !l.copyableSpec(decl.Tok, spec, declared) })
			if decl.Tok != token.TYPE && len(decl.Specs) > 0 {
				kept = append(kept, decl)
				continue
			}
			for _, spec := range decl.Specs { // so that each can be dropped alone
				kept = append(kept, &ast.GenDecl{TokPos: spec.Pos(), Tok: token.TYPE, Specs: []ast.Spec{spec}})
			}
		}
	}
	return kept
}

func (l *Library) copyableSpec(kind token.Token, spec ast.Spec, declared map[string]bool) bool {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		path, _ := strconv.Unquote(spec.Path.Value)
		return l.compiled[path] != nil
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			declared[name.Name] = true
			if name.IsExported() {
				name.Name = "_" // the line stays, for iota's sake
			}
		}
		return kind == token.CONST
	case *ast.TypeSpec:
		declared[spec.Name.Name] = true
		// A copy of any other type would not be identical to the compiled one.
		iface, ok := spec.Type.(*ast.InterfaceType)
		return !spec.Name.IsExported() && (spec.Assign.IsValid() || ok && !slices.ContainsFunc(iface.Methods.List, isPrivateMethod))
	}
	return false
}

func isPrivateMethod(field *ast.Field) bool {
	return field.Names != nil && !field.Names[0].IsExported()
}

// dropAt removes the declarations that hold the positions, if there are any.
func dropAt(files []*ast.File, positions []token.Pos) (dropped bool) {
	for _, file := range files {
		before := len(file.Decls)
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			return slices.ContainsFunc(positions, func(pos token.Pos) bool { return decl.Pos() <= pos && pos < decl.End() })
		})
		dropped = dropped || len(file.Decls) < before
	}
	return dropped
}
