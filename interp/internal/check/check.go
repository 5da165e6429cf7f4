package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// Cell is a checked cell: a package that go/ssa can build.
type Cell struct {
	Package *types.Package
	File    *ast.File
	Info    *types.Info
	// Program is set for a pasted whole program.
	Program bool
	// Variables maps the package's variables to the session's.
	Variables map[*types.Var]*Variable
	// Cleared lists the variables that a program declares, which start from zero.
	Cleared []*Variable
	// Steps lists the variables that come into scope at each call of DefinedFunc.
	Steps [][]*Variable
	// MustSucceed holds the opening parenthesis of each call whose error nothing looks at.
	MustSucceed map[token.Pos]bool
	// MustBeRead does likewise where it depends on the path taken, and gives the error's variable a number from 1.
	MustBeRead map[token.Pos]int
	// Promoted holds the places where function literals use a method that comes from an embedded field.
	Promoted map[token.Pos]*types.Selection
	// Notes are advice about code that is valid, but unlikely to be what was meant.
	Notes []string
	// Types holds the named types that the package declares, by identity.
	Types map[int]*types.TypeName

	bindings  map[string]*binding
	closures  [][]closure             // given at each step
	positions map[*Variable]token.Pos // of their declarations
	own       nameSet                 // what it declares itself, besides variables
	instances instances
	stored    map[*Variable]bool
}

// Request is a cell to check.
type Request struct {
	Source Source
	// Parameters replaces the values of top-level variables and constants.
	Parameters map[string]string
	// Fetch, if set, is called with each import's path before the library is.
	Fetch func(path string) error
	// Timed repeats the statements for as long as BatchFunc says.
	Timed bool
}

// plan is the work on one cell.
type plan struct {
	*Scope
	source           *Source
	program          bool
	timed            bool
	withoutInstances bool

	imports    map[string]*binding
	decls      []*decl          // the cell's own, then the earlier ones that it affects
	values     []ast.Decl       // constants, and a program's variables
	declared   map[string]*decl // by title, with nil for a value
	own        nameSet          // the titles that are not from earlier cells
	propagated map[*decl]bool
	identities map[string]int // of the declared types

	statements []ast.Stmt
	variables  map[string]*Variable    // by their names in the second pass
	forwarders map[*ast.FuncLit]string // to the lifted bodies that they call
}

func (s *Scope) newPlan(src *Source) *plan {
	return &plan{
		Scope: s, source: src, imports: map[string]*binding{}, declared: map[string]*decl{},
		propagated: map[*decl]bool{}, identities: map[string]int{}, variables: map[string]*Variable{},
		forwarders: map[*ast.FuncLit]string{}, own: nameSet{},
	}
}

// Check checks a cell against the session, which it leaves unchanged.
func (s *Scope) Check(r Request) (*Cell, error) {
	cell, beginsWithVar, err := s.check(r, false)
	if err != nil && beginsWithVar {
		// A constant or a type may refer to the variables at the top, as it can in a file.
		if cell, _, retryErr := s.check(r, true); retryErr == nil {
			return cell, nil
		}
	}
	return cell, err
}

func (s *Scope) check(r Request, asFile bool) (cell *Cell, beginsWithVar bool, err error) {
	p := s.newPlan(new(r.Source)) // a copy, since the session keeps it and must not keep the request
	x, err := s.parse(p.source)
	if err != nil {
		return nil, false, err
	}
	if err := p.addImports(x.imports, r.Fetch); err != nil {
		return nil, false, err
	}
	leading := x.leadingVars()
	p.program = x.declaresMain() && leading == len(x.statements)
	var variables []ast.Decl
	if asFile || p.program {
		for _, stmt := range x.statements[:leading] {
			variables = append(variables, stmt.(*ast.DeclStmt).Decl)
		}
	}
	p.statements, p.timed = x.statements[len(variables):], r.Timed
	var inits []*ast.FuncDecl
	if !p.program {
		inits = x.takeInits()
	}
	p.declare(append(x.decls, variables...))
	if err := p.redeclaredVariable(); err != nil {
		return nil, false, err
	}
	p.orderInitialisation(inits)
	cell, err = p.finish(r.Parameters)
	return cell, leading > 0, err
}

// Refresh checks again the functions for which some variable's name has come to
// mean something else. It returns nil if there are none.
func (s *Scope) Refresh(variables []*Variable, cell *Cell) (*Cell, error) {
	p := s.newPlan(&Source{})
	for _, v := range variables {
		now, _, _ := s.Lookup(v.Name)
		p.recheckUsers(v.Name, func(d *decl) bool {
			u, uses := d.uses[v.Name]
			// As in a function body, a variable hides no type. Within its cell, it hides neither
			// that cell's declarations nor a function whose place it cannot take.
			hidden := u.isType || u.variable == nil && (cell.own[v.Name] || u.isFunc && !holdsFunction(v)) && cell.declares(d)
			return d.health != sound || uses && !hidden && u.variable != now
		})
	}
	if len(p.decls) == 0 {
		return nil, nil
	}
	return p.finish(nil)
}

func (c *Cell) declares(d *decl) bool {
	for _, b := range c.bindings {
		if b.decl != nil && slices.Contains(b.decl.withMethods(), d) {
			return true
		}
	}
	return false
}

func (p *plan) finish(parameters map[string]string) (*Cell, error) {
	first, err := p.firstPass()
	if err != nil {
		return nil, err
	}
	cell := &Cell{Program: p.program, Types: map[int]*types.TypeName{}, bindings: p.imports, positions: map[*Variable]token.Pos{}}
	unread := p.unreadErrors(first)
	if err := p.setParameters(parameters, first); err != nil {
		return nil, err
	}
	var body []ast.Stmt
	if p.timed {
		body = p.repeated(first)
	} else {
		body = p.hoistVariables(first, cell)
	}
	noteReads(body, unread, first.info)
	if p.program {
		body = []ast.Stmt{callStmt("main")}
	}

	second := p.pass(body, true)
	for p.excuse(second) || p.dropInstances(second) {
		second = p.pass(body, true)
	}
	if len(second.errs) > 0 {
		return nil, p.report(second)
	}
	cell.Package, cell.File, cell.Info, cell.Variables = second.pkg, second.file, second.info, second.variables
	p.record(cell)
	p.noteStores(cell)
	cell.own, cell.instances = p.own, p.instancesIn(cell)
	cell.Promoted, cell.Notes = promotedMethods(cell), p.printNotes(second)
	p.requireReads(cell, unread)
	return cell, nil
}

// firstPass checks the statements and signatures, until its guesses hold: which
// earlier declarations still compile, which types keep their identity, and
// which statements redeclare a variable.
func (p *plan) firstPass() (*checked, error) {
	redeclaring := map[ast.Stmt]bool{}
	for {
		c := p.pass(nest(p.statements, redeclaring), false)
		c.errs = slices.DeleteFunc(c.errs, p.isShown)
		switch {
		case p.excuse(c), p.separateTypes(c.pkg), p.remakeClosures(c), p.redeclare(c.errs, redeclaring):
		case len(c.errs) > 0:
			return nil, p.report(c)
		default:
			return c, nil
		}
	}
}

// record notes what the cell declares, for Commit.
func (p *plan) record(c *Cell) {
	scope := c.Package.Scope()
	for name, d := range p.declared {
		b := &binding{object: scope.Lookup(name), decl: d}
		switch obj := b.object.(type) {
		case nil:
			if d == nil || d.receiver != "" || d.health == sound {
				continue // a method, init or _
			}
			b.problem = d.problem
		case *types.TypeName:
			if !obj.IsAlias() {
				c.Types[p.ID(obj)] = obj
			}
		case *types.Var:
			b = &binding{variable: p.variableFor(name, obj.Type(), p.names[name].variableOrNil())}
			b.pos, c.Variables[obj] = obj.Pos(), b.variable
			c.Cleared = append(c.Cleared, b.variable)
		}
		c.bindings[name] = b
	}
	for _, d := range p.decls {
		if d.health == sound {
			p.noteUses(d, c)
			p.keepLocalTypes(d, c)
		}
		if owner := p.declared[d.receiver]; owner != nil {
			owner.methods = append(owner.methods, d)
		}
	}
}

func (b *binding) variableOrNil() *Variable {
	if b == nil {
		return nil
	}
	return b.variable
}

// variableFor returns the old variable if it has the type, and else a new one.
func (p *plan) variableFor(name string, t types.Type, old *Variable) *Variable {
	if old != nil && p.Key(old.Type) == p.Key(t) {
		return old
	}
	v := &Variable{Name: name, ID: p.nextID(), Type: t}
	for d := range p.users[name] {
		_, uses := d.uses[name]
		v.Shared = v.Shared || uses || d.health != sound
	}
	return v
}

// noteUses records the session's names that a declaration depends on. Packages
// are pinned under generated names, so that a later variable cannot hide them.
func (p *plan) noteUses(d *decl, c *Cell) {
	d.uses, d.references, d.errorsRead = map[string]use{}, references(d.node, c.Package, c.Info), errorsRead(d, c)
	var pins []*ast.Ident
	for n := range ast.Preorder(d.node) {
		id, _ := n.(*ast.Ident)
		switch obj := c.Info.Uses[id].(type) {
		case nil:
		case *types.PkgName:
			pins = append(pins, id)
		default:
			if c.Package.Scope().Lookup(id.Name) == obj {
				v, _ := obj.(*types.Var)
				_, isType := obj.(*types.TypeName)
				_, isFunc := obj.(*types.Func)
				d.uses[id.Name] = use{c.Variables[v], isType, isFunc}
				if variable := c.Variables[v]; variable != nil {
					variable.Shared = true
				}
			}
		}
	}
	for _, id := range pins {
		id.Name = p.alias(c.Info.Uses[id].(*types.PkgName))
		d.mentions[id.Name] = true
	}
}

// alias returns the generated name under which a package can always be imported.
func (s *Scope) alias(imported *types.PkgName) string {
	base, path := Tidy(imported.Name()), imported.Imported().Path()
	for n := 0; ; n++ {
		name := base + "·p" + strconv.Itoa(n)
		if s.aliases[name] == "" || s.aliases[name] == path {
			s.aliases[name] = path
			return name
		}
	}
}

// addImports resolves the cell's imports.
func (p *plan) addImports(specs []*ast.ImportSpec, fetch func(path string) error) error {
	var problems Error
	for _, spec := range specs {
		path, _ := strconv.Unquote(spec.Path.Value)
		if fetch != nil {
			if err := fetch(path); err != nil {
				problems = append(problems, p.Refuse(spec.Path.Pos(), err.Error())...)
				continue
			}
		}
		pkg, err := p.library.Import(path)
		switch {
		case err != nil:
			problems = append(problems, p.Refuse(spec.Path.Pos(), err.Error())...)
		case spec.Name == nil:
			p.imports[pkg.Name()] = &binding{path: path}
		case spec.Name.Name == ".":
			for _, name := range pkg.Scope().Names() {
				if obj := pkg.Scope().Lookup(name); obj.Exported() {
					p.imports[name] = &binding{object: obj}
				}
			}
		case spec.Name.Name != "_":
			p.imports[spec.Name.Name] = &binding{path: path}
		}
	}
	if problems != nil {
		return problems
	}
	return nil
}
