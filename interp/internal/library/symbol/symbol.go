// Package symbol defines the tables that tie exported names to compiled code.
// They are plain slices, which the linker lays out: no code runs at start-up.
package symbol

// Package lists one package's symbols, sorted by name.
type Package = struct {
	Path    string
	Symbols []Symbol
}

// Symbol holds a function, a pointer to a variable, or a nil pointer to a type.
// Export data has the values of constants: one is listed only when nothing else
// may lead to its type.
//
// Both types are aliases, so that a plugin can spell them without importing us.
type Symbol = struct {
	Name  string
	Value any
}
