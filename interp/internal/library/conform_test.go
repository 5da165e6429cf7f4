package library

import (
	"go/token"
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/library/symbol"
)

// A later release's image.Point has a field more, a field retyped, and another order.
type Point struct {
	cache map[string]int
	Y     int
	X     int32
	Z     bool
}

func TestStructsTakeTheirCompiledFields(t *testing.T) {
	l := New(token.NewFileSet())
	l.compiled["image"].symbols = []symbol.Symbol{{Name: "Point", Value: &Point{cache: nil}}}
	point := lookup(t, l, "image", "Point").Type()
	fields := slices.Collect(point.Underlying().(*types.Struct).Fields())
	offsets := types.SizesFor("gc", runtime.GOARCH).Offsetsof(fields)
	for i, name := range []string{"cache", "Y", "_X", "_Z"} {
		want, got := reflect.TypeFor[Point]().Field(i), reflect.TypeFor[int]()
		if standIn, ok := fields[i].Type().(*types.Named); ok {
			got, _ = l.Type(standIn.Obj())
		}
		if fields[i].Name() != name || offsets[i] != int64(want.Offset) || got != want.Type {
			t.Errorf("field %d is %v, a %v at %d; want %s, a %v at %d", i, fields[i], got, offsets[i], name, want.Type, want.Offset)
		}
	}
	if types.Comparable(point) {
		t.Error("a struct with a map is comparable")
	}
}

// Whichever package is imported first, the standard library is this release's.
func TestNoExportedFieldIsHidden(t *testing.T) {
	if !Tested() {
		t.Skip("this release has no library of its own")
	}
	for _, order := range []func([]string){func([]string) {}, slices.Reverse[[]string]} {
		l := New(token.NewFileSet())
		paths := l.Paths()
		order(paths)
		for _, path := range paths {
			pkg, err := l.Import(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range l.compiled[path].symbols {
				if name, ok := pkg.Scope().Lookup(s.Name).(*types.TypeName); ok && path != "syscall" {
					checkMembers(t, name, reflect.TypeOf(s.Value))
				}
			}
		}
	}
}

func checkMembers(t *testing.T, name *types.TypeName, pointer reflect.Type) {
	var members []string
	for method := range pointer.Methods() {
		members = append(members, method.Name)
	}
	if pointer.Elem().Kind() == reflect.Struct {
		for field := range pointer.Elem().Fields() {
			members = append(members, field.Name)
		}
	}
	for _, member := range members {
		if found, _, _ := types.LookupFieldOrMethod(name.Type(), true, nil, member); found == nil && token.IsExported(member) {
			t.Errorf("%v lacks %s", name.Type(), member)
		}
	}
}
