package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// The functions that a checked cell calls to reach the session, and the one that holds its statements.
const (
	// ShowFunc shows the values of the last expression.
	ShowFunc = "·show"
	// ShowResultFunc does too, but leaves out a final nil error.
	ShowResultFunc = "·showResult"
	// DefinedFunc says that the declaration of Steps[i] has run.
	DefinedFunc = "·defined"
	// BrokenFunc fails the cell with a message.
	BrokenFunc = "·broken"
	// ReadFunc says that the variable of a MustBeRead call is being read, and returns its value.
	ReadFunc = "·read"
	// BatchFunc returns how many more times a timed cell is to run.
	BatchFunc = "·batch"
	// MainFunc holds the statements.
	MainFunc = "·main"
)

// Hooks is the package that declares the session's functions.
var Hooks = func() *types.Package {
	pkg := types.NewPackage("·hooks", "hooks")
	tuple := func(parts ...types.Type) *types.Tuple {
		var list []*types.Var
		for _, t := range parts {
			list = append(list, types.NewParam(token.NoPos, pkg, "", t))
		}
		return types.NewTuple(list...)
	}
	integer, values := types.Typ[types.Int], tuple(types.NewSlice(types.Universe.Lookup("any").Type()))
	for name, sig := range map[string]struct{ params, results *types.Tuple }{
		ShowFunc: {params: values}, ShowResultFunc: {params: values}, DefinedFunc: {params: tuple(integer)},
		BrokenFunc: {params: tuple(types.Typ[types.String])}, BatchFunc: {results: tuple(integer)},
		ReadFunc: {tuple(integer, errorType), tuple(errorType)},
	} {
		pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, name, types.NewSignatureType(nil, nil, nil, sig.params, sig.results, sig.params == values)))
	}
	pkg.MarkComplete()
	return pkg
}()

// checked is the outcome of one run of go/types.
type checked struct {
	pkg       *types.Package
	file      *ast.File
	info      *types.Info
	errs      []types.Error
	variables map[*types.Var]*Variable
	body      *ast.BlockStmt
}

// pass checks the plan's declarations and a body of statements as one package.
func (p *plan) pass(body []ast.Stmt, withBodies bool) *checked {
	for {
		if c := p.attempt(body, withBodies); !c.nameFields() {
			return c
		}
	}
}

// nameFields adds the fields' names to the struct literals that fill private
// fields of an earlier cell's type, which go/types takes for another package's
// when no name is given. It reports whether there were any.
func (c *checked) nameFields() (found bool) {
	if !slices.ContainsFunc(c.errs, func(e types.Error) bool { return strings.HasPrefix(e.Msg, "implicit assignment") }) {
		return false
	}
	for n := range ast.Preorder(c.file) {
		literal, ok := n.(*ast.CompositeLit)
		if !ok || len(literal.Elts) == 0 || c.info.TypeOf(literal) == nil {
			continue
		}
		fields, ok := elemOrSelf(c.info.TypeOf(literal).Underlying()).Underlying().(*types.Struct)
		_, keyed := literal.Elts[0].(*ast.KeyValueExpr)
		if !ok || keyed || fields.NumFields() != len(literal.Elts) || !slices.ContainsFunc(slices.Collect(fields.Fields()), c.isEarlierPrivate) {
			continue
		}
		var named []ast.Expr
		for i, value := range literal.Elts {
			if name := fields.Field(i).Name(); name != "_" {
				named = append(named, &ast.KeyValueExpr{Key: &ast.Ident{NamePos: value.Pos(), Name: name}, Colon: value.Pos(), Value: value})
			}
		}
		literal.Elts, found = named, true
	}
	return found
}

func (c *checked) isEarlierPrivate(field *types.Var) bool {
	return !field.Exported() && field.Pkg() != c.pkg && field.Pkg().Path() == Path
}

func (p *plan) attempt(body []ast.Stmt, withBodies bool) *checked {
	c := &checked{
		pkg:       types.NewPackage(Path, "main"),
		file:      &ast.File{Name: ast.NewIdent("main")},
		variables: map[*types.Var]*Variable{},
		body:      &ast.BlockStmt{List: body},
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
			Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
		},
	}
	decls := slices.Clone(p.values)
	for _, d := range p.decls {
		if node := d.syntax(withBodies); node != nil {
			decls = append(decls, node)
		}
	}
	decls = append(decls, &ast.FuncDecl{Name: ast.NewIdent(MainFunc), Type: &ast.FuncType{Params: new(ast.FieldList)}, Body: c.body})
	if withBodies {
		decls = append(decls, p.earlierInstances(speller{p, c.pkg})...)
	}
	placeholders := p.bringIn(c, identifiers(map[string]bool{}, decls...))
	c.file.Decls = append(c.file.Decls, decls...)

	config := types.Config{
		Importer: p.library, Sizes: types.SizesFor("gc", runtime.GOARCH),
		Error: func(err error) { c.add(err.(types.Error)) }, //nolint:errorlint // go/types promises this type
	}
	_ = types.NewChecker(&config, p.fset, c.pkg, c.info).Files([]*ast.File{c.file}) // reported through config.Error

	for name, v := range placeholders {
		if obj, ok := c.pkg.Scope().Lookup(name).(*types.Var); ok {
			c.variables[obj] = v
		}
	}
	for name, id := range p.identities {
		if obj, ok := c.pkg.Scope().Lookup(name).(*types.TypeName); ok {
			p.ids[obj] = id
		}
	}
	for _, d := range p.decls {
		if obj, ok := c.pkg.Scope().Lookup(d.title()).(*types.TypeName); ok && p.identities[d.name] == 0 {
			p.identities[d.name] = p.ID(obj)
		}
	}
	return c
}

// add keeps an error, unless a notebook allows what it complains of.
func (c *checked) add(err types.Error) {
	unused := strings.HasPrefix(err.Msg, "declared and not used") ||
		strings.HasSuffix(err.Msg, " and not used") && !strings.HasPrefix(err.Msg, "label ")
	if !unused && !strings.HasPrefix(err.Msg, "\t") {
		c.errs = append(c.errs, err)
	}
}

// bringIn declares, in a new package, the session's names that it mentions.
func (p *plan) bringIn(c *checked, mentioned map[string]bool) (placeholders map[string]*Variable) {
	placeholders = map[string]*Variable{}
	sp := speller{p, c.pkg}
	imports := &ast.GenDecl{Tok: token.IMPORT}
	c.file.Decls = []ast.Decl{imports}
	declare := func(tok token.Token, name string, t types.Type, values ...ast.Expr) {
		spec := &ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent(name)}, Type: sp.spell(t), Values: values}
		c.file.Decls = append(c.file.Decls, &ast.GenDecl{Tok: tok, Specs: []ast.Spec{spec}})
	}
	for name := range p.variables {
		mentioned[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(mentioned)) {
		b := p.meaning(name)
		if _, own := p.declared[name]; own || b == nil {
			continue
		}
		switch constant, _ := b.object.(*types.Const); {
		case b.variable != nil:
			declare(token.VAR, name, b.variable.Type)
			placeholders[name] = b.variable
		case b.path != "":
			path := &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(b.path)}
			imports.Specs = append(imports.Specs, &ast.ImportSpec{Name: ast.NewIdent(name), Path: path})
		case constant != nil && sp.outdated(constant.Type()):
			declare(token.CONST, name, constant.Type(), sp.untyped(constant))
		case b.object != nil:
			c.pkg.Scope().Insert(b.object)
		}
	}
	return placeholders
}

// meaning returns what a name that the cell does not declare stands for, or nil.
func (p *plan) meaning(name string) *binding {
	switch {
	case p.variables[name] != nil:
		return &binding{variable: p.variables[name]}
	case p.imports[name] != nil:
		return p.imports[name]
	case p.aliases[name] != "":
		return &binding{path: p.aliases[name]}
	case Hooks.Scope().Lookup(name) != nil:
		return &binding{object: Hooks.Scope().Lookup(name)}
	case p.program && types.Universe.Lookup(name) != nil:
		return nil // a whole program means Go's own max, whatever an earlier cell declared
	}
	return p.names[name]
}
