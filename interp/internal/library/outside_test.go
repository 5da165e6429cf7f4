package library

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/interp/internal/modules/moduletest"
	"github.com/eigenbook/eigenbook/interp/internal/toolchain/toolchaintest"
)

func withToolchain(t *testing.T) *Library {
	toolchaintest.Need(t)
	if testing.Short() {
		t.Skip("compiles plugins")
	}
	return New(token.NewFileSet())
}

func fetch(t *testing.T, l *Library, path string) {
	t.Helper()
	if err := l.Fetch(t.Context(), path); err != nil {
		t.Fatal(err)
	}
}

func call(t *testing.T, l *Library, path, name string, args ...any) any {
	t.Helper()
	fn, ok := l.Func(lookup(t, l, path, name).(*types.Func))
	if !ok {
		t.Fatalf("%s has no code", name)
	}
	var in []reflect.Value
	for _, arg := range args {
		in = append(in, reflect.ValueOf(arg))
	}
	return fn.Call(in)[0].Interface()
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestOutsideModules(t *testing.T) {
	l := withToolchain(t)
	greet := func(word string) moduletest.Files {
		return moduletest.Files{"greet.go": fmt.Sprintf(`package greet
			type greeter struct{ word string }
			func (g *greeter) Greet(name string) string { return g.word + " " + name }
			// New makes a greeter.
			func New() *greeter { return &greeter{%q} }`, word)}
	}
	moduletest.Serve(t, map[string]moduletest.Files{
		"example.test/greet@v1.0.0": greet("hello"),
		"example.test/greet@v1.1.0": greet("hi"),
		"example.test/needy@v1.0.0": {
			"go.mod":   "module example.test/needy\ngo 1.26\nrequire example.test/greet v1.1.0\n",
			"needy.go": "package needy; import _ \"example.test/greet\"",
		},
		"example.test/broken@v1.0.0": {"broken.go": "package broken; var V int = \"\"", "cmd/main.go": "package main; func main() {}"},
		"example.test/fine@v1.0.0":   {"fine.go": "package fine; func N() int { return 7 }"},
		"example.test/boom@v1.0.0":   {"boom.go": "package boom; func init() { panic(1) }", "more/more.go": "package more; import _ \"example.test/boom\""},
	})

	if version, err := l.Require(t.Context(), "example.test/greet", "v1.0"); version != "v1.0.0" {
		t.Fatalf("Require gave %q, %v", version, err)
	}
	fetch(t, l, "example.test/greet")
	greeter := call(t, l, "example.test/greet", "New")
	result := lookup(t, l, "example.test/greet", "New").(*types.Func).Signature().Results().At(0).Type()
	method, _ := l.Func(types.NewMethodSet(result).At(0).Obj().(*types.Func))
	if got := method.Call([]reflect.Value{reflect.ValueOf(greeter), reflect.ValueOf("you")})[0].String(); got != "hello you" {
		t.Errorf("got %q", got)
	}
	if doc := l.Doc(lookup(t, l, "example.test/greet", "New")); doc != "New makes a greeter.\n" {
		t.Errorf("doc %q", doc)
	}

	_, err := l.Require(t.Context(), "example.test/greet", "latest")
	wantError(t, err, "already uses v1.0.0; restart")
	_, err = l.Require(t.Context(), "example.test/fine", "v9.0.0")
	wantError(t, err, "v9.0.0")
	for path, want := range map[string]string{
		"example.test/needy":          "needs example.test/greet v1.1.0",
		"example.test/broken":         "cannot use",
		"example.test/broken/cmd":     "is a program",
		"example.test/absent":         "cannot find module",
		"example.test/greet/internal": "internal package",
		"example.test/...":            "not an import path",
		"./util":                      "not an import path",
		"-x":                          "not an import path",
		"no/such":                     "not in the standard library",
		"all":                         "not in the standard library",
	} {
		wantError(t, l.Fetch(t.Context(), path), want)
		if slices.Contains(l.Paths(), path) {
			t.Errorf("%s can be imported", path)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := l.Fetch(stopped, "example.test/fine"); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gave %v", err)
	}

	fetch(t, l, "example.test/fine")
	if n := call(t, l, "example.test/fine", "N"); n != 7 {
		t.Errorf("got %v", n)
	}
	wantError(t, l.Fetch(t.Context(), "example.test/boom"), "initialisation panicked")
	wantError(t, l.Fetch(t.Context(), "example.test/boom/more"), "restart the kernel")
}

func TestLocalModule(t *testing.T) {
	l := withToolchain(t)
	t.Setenv("GOPROXY", "off")
	t.Chdir(moduletest.Files{
		"go.mod":                "module lab\ngo 1.26\nrequire near v0.0.0\nreplace near => ./near\n",
		"near/go.mod":           "module near\ngo 1.26\n",
		"near/near.go":          "package near; const Two = 2",
		"internal/rate/rate.go": "package rate; func Get() float64 { return 3 }",
		"notebooks/empty":       "",
		"lab.go": `package lab
			import ("near"; "gonum.org/v1/gonum/mat")
			func Trace(m *mat.Dense) float64 { return near.Two * m.Trace() }`,
		"generic.go": `package lab
			import ("lab/internal/rate"; "slices")
			type number interface{ ~int | ~float64 }
			type secret struct{}
			const ( First = iota; second )
			var calls int
			var Total float64
			func scale() float64 { return rate.Get() * second }
			func max(a, b int) int { calls++; return a }
			func Sum[T number](s []T) T { Total += scale(); return Last(s) + slices.Min(s) }
			func Last[T any](s []T) T { return s[len(s)-1] }
			func Counted[T any](T) { calls++ }
			func Indirect[T any](v T) { Counted(v) }
			func Shadowed[T any](s []T) int { return max(len(s), 1) }
			func IsSecret[T any](v T) bool { _, ok := any(v).(secret); return ok }`,
	}.Write(t) + "/notebooks")

	fetch(t, l, "lab")
	if got := call(t, l, "lab", "Trace", mat.NewDense(2, 2, []float64{1, 0, 0, 4})); got != 10.0 {
		t.Errorf("got %v", got)
	}
	dense := lookup(t, l, "gonum.org/v1/gonum/mat", "Dense").Type()
	if param := lookup(t, l, "lab", "Trace").(*types.Func).Signature().Params().At(0); !types.Identical(param.Type(), types.NewPointer(dense)) {
		t.Errorf("%v is not the kernel's own type", param)
	}
	for name, want := range map[string]bool{"Sum": true, "Last": true, "Counted": false, "Indirect": false, "Shadowed": false, "IsSecret": false} {
		if _, _, ok := l.Body(lookup(t, l, "lab", name).(*types.Func)); ok != want {
			t.Errorf("%s has a body: %v", name, ok)
		}
	}

	fetch(t, l, "lab")
	if err := os.WriteFile("../internal/rate/rate.go", []byte("package rate; func Get() float64 { return 4 }"), 0o666); err != nil {
		t.Fatal(err)
	}
	wantError(t, l.Fetch(t.Context(), "lab"), "lab/internal/rate has changed")
}

func TestStandardPackageThatIsNotBuiltIn(t *testing.T) {
	l := withToolchain(t)
	t.Setenv("GOPROXY", "off")
	t.Chdir(t.TempDir())
	fetch(t, l, "crypto/dsa")
	if v, ok := l.Var(lookup(t, l, "crypto/dsa", "ErrInvalidPublicKey").(*types.Var)); !ok || v.Elem().IsNil() {
		t.Error("the package was not initialised")
	}
}
