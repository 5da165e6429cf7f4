// Package twin holds the source of the standard library's generic functions,
// which have no compiled form for a cell's types. Each folder stands in for the
// package of its name. Twins declare no variables and no init functions.
package twin

import "embed"

// Files holds the source, one folder for each package.
//
//go:embed */*.go
var Files embed.FS

// Folders maps an import path to its folder.
var Folders = map[string]string{
	"cmp": "cmp", "errors": "errors", "iter": "iter", "maps": "maps",
	"math/rand/v2": "rand", "reflect": "reflect", "slices": "slices", "sync": "sync",
}
