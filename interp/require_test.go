package interp

import (
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/modules/moduletest"
)

func TestImportingModules(t *testing.T) {
	needCompiler(t)
	if testing.Short() {
		t.Skip("compiles plugins")
	}
	shapes := func(version string) moduletest.Files {
		return moduletest.Files{"shapes.go": `package shapes
			import ("fmt"; "slices")
			const Version = "` + version + `"
			var Calls int
			type Shape interface{ Area() float64 }
			type Square struct{ Side float64 }
			// Area is the side squared.
			func (s Square) Area() float64 { return s.Side * s.Side }
			func Describe(s Shape) string { Calls++; return fmt.Sprintf("%T %v", s, s.Area()) }
			func Largest[S Shape](list []S) S { return slices.MaxFunc(list, byArea) }
			func byArea[S Shape](a, b S) int { return int(a.Area() - b.Area()) }
			var secret int
			func Count[T any](T) { secret++ }`}
	}
	moduletest.Serve(t, map[string]moduletest.Files{"example.test/shapes@v1.0.0": shapes("old"), "example.test/shapes@v1.1.0": shapes("new")})
	n := open(t)
	n.run("kept := 1")
	matches(t, n.try("\nimport \"example.test/absent\"").traceback(), `^In\[2\]:2:8: cannot import example.test/absent`)
	matches(t, n.try("%require example.test/shapes@v3").traceback(), "^%require example.test/shapes@v3: ")

	got := n.run(`%require example.test/shapes@v1.0
		import "example.test/shapes"
		type Disc struct{ R float64 }
		func (d Disc) Area() float64 { return 3 * d.R * d.R }
		fmt.Println(shapes.Version, shapes.Describe(shapes.Square{Side: 2}), shapes.Describe(Disc{1}))`,
		"fmt.Println(shapes.Largest([]Disc{{1}, {3}, {2}}), shapes.Calls, kept)",
		"%native\nshapes.Largest([]shapes.Square{{5}, {4}}).Area()")
	if want := "Using example.test/shapes@v1.0.0\nold shapes.Square 4 main.Disc 3\n{3} 2 1\n25"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	matches(t, n.run("?shapes.Square.Area"), "Area is the side squared")
	matches(t, n.try("shapes.Count(1)").traceback(), "shapes.Count")
	matches(t, n.run("%reset", "%require example.test/shapes v1.0.0\nimport \"example.test/shapes\"\nshapes.Version"), "^old$")
}
