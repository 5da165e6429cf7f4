package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// Path is the import path of every cell's package.
const Path = "main"

// Library is the compiled code that cells can import.
type Library interface {
	types.Importer
	Paths() []string
}

// Scope is the names that a session's cells have declared.
type Scope struct {
	fset    *token.FileSet
	library Library
	builtIn []string // the library's paths, without the modules that cells have fetched
	sources map[*token.File]sourceFile

	names   map[string]*binding
	users   map[string]map[*decl]bool // by each name that they mention
	lifted  map[string]string         // the function that holds each closure variable's latest body
	aliases map[string]string         // generated import name to path
	// servesOldType holds the functions that the methods of replaced types can call.
	servesOldType nameSet
	instances     instances

	ids    map[*types.TypeName]int
	latest map[int]*types.TypeName
	serial int
}

// binding is what a name means. One of its first four fields is set.
type binding struct {
	variable *Variable
	object   types.Object // a constant, type or function
	path     string       // an imported package
	problem  string       // why the declaration no longer compiles

	decl *decl
	pos  token.Pos // of a variable's declaration
}

// Variable is a top-level variable. Its storage belongs to the session.
type Variable struct {
	Name string
	ID   int
	Type types.Type
	// Address is nil until the first cell that uses the variable is linked.
	Address unsafe.Pointer
	// Shared is set once a function, closure or pointer can reach the variable.
	Shared bool

	wraps bool   // its first value was made from what its name meant before
	body  string // the lifted closure that it certainly holds, if any
}

// generatedName is a name for the variable that no other can hide.
func (v *Variable) generatedName() string { return v.Name + "·" + strconv.Itoa(v.ID) }

// NewScope returns a scope in which some packages are already imported.
func NewScope(fset *token.FileSet, library Library, preloaded []string) *Scope {
	s := &Scope{
		fset: fset, library: library, sources: map[*token.File]sourceFile{},
		names: map[string]*binding{}, users: map[string]map[*decl]bool{}, aliases: map[string]string{}, lifted: map[string]string{},
		ids: map[*types.TypeName]int{}, latest: map[int]*types.TypeName{}, servesOldType: nameSet{}, instances: instances{},
	}
	if library != nil {
		s.builtIn = library.Paths()
	}
	for _, p := range preloaded {
		s.names[path.Base(p)] = &binding{path: p}
	}
	return s
}

func (s *Scope) nextID() int {
	s.serial++
	return s.serial
}

// Names returns every name in scope, sorted.
func (s *Scope) Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.names)), func(name string) bool { return strings.Contains(name, "·") })
}

// Lookup returns what a name means: a variable, a constant, type or function,
// or the path of a package. All are zero if it means nothing.
func (s *Scope) Lookup(name string) (variable *Variable, object types.Object, path string) {
	if b := s.names[name]; b != nil {
		return b.variable, b.object, b.path
	}
	return nil, nil, ""
}

// bind gives a name a new meaning, and forgets its old declaration.
func (s *Scope) bind(name string, b *binding) {
	if old := s.names[name]; old != nil && old.decl != nil {
		for _, d := range old.decl.withMethods() {
			for mentioned := range d.mentions {
				delete(s.users[mentioned], d)
			}
		}
	}
	s.names[name] = b
	if b.decl == nil {
		return
	}
	for _, d := range b.decl.withMethods() {
		for mentioned := range d.mentions {
			if s.users[mentioned] == nil {
				s.users[mentioned] = map[*decl]bool{}
			}
			s.users[mentioned][d] = true
		}
	}
}

// Commit brings a cell's declarations into scope. Its variables follow one by one, through Bind.
func (s *Scope) Commit(c *Cell) (rebound []Rebinding) {
	s.noteReplacedTypes(c)
	for name, b := range c.bindings {
		rebound = append(rebound, s.rebinding(name, b)...)
		s.bind(name, b)
		if b.problem == "" {
			delete(s.instances, name)
		}
		for _, method := range cmp.Or(b.decl, new(decl)).methods {
			delete(s.instances, method.title())
		}
	}
	for name, lists := range c.instances {
		for key, use := range lists {
			s.instances.add(name, key, use)
		}
	}
	for v := range c.stored {
		v.body = ""
	}
	maps.Copy(s.latest, c.Types)
	return rebound
}

// Bind brings the variables of a step into scope once their declaration has run. It returns those that they replace.
func (s *Scope) Bind(c *Cell, step int) (replaced []*Variable, rebound []Rebinding) {
	for _, v := range c.Steps[step] {
		if old, _, _ := s.Lookup(v.Name); old != nil && old != v {
			replaced = append(replaced, old)
		}
		b := &binding{variable: v, pos: c.positions[v]}
		if !c.own[v.Name] { // or else the cell's own functions go on calling its function of that name
			rebound = append(rebound, s.rebinding(v.Name, b)...)
		}
		s.bind(v.Name, b)
	}
	for _, given := range c.closures[step] {
		rebound = append(rebound, s.hold(given, c)...)
	}
	return replaced, rebound
}

// identifiers returns every name that appears in some nodes.
func identifiers[N ast.Node](into map[string]bool, nodes ...N) map[string]bool {
	for _, node := range nodes {
		for n := range ast.Preorder(node) {
			if id, ok := n.(*ast.Ident); ok {
				into[id.Name] = true
			}
		}
	}
	return into
}
