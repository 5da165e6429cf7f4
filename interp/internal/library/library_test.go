package library

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/library/archive"
	"github.com/eigenbook/eigenbook/interp/internal/library/generated/own"
)

// lookup finds "Name" or "Name.Member" in a package.
func lookup(t testing.TB, l *Library, path, name string) types.Object {
	t.Helper()
	pkg, err := l.Import(path)
	if err != nil {
		t.Fatal(err)
	}
	name, member, _ := strings.Cut(name, ".")
	obj := pkg.Scope().Lookup(name)
	if member != "" {
		obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, pkg, member)
	}
	if obj == nil {
		t.Fatalf("%s has no %s %s", path, name, member)
	}
	return obj
}

// Everything that a cell can name or reach has a compiled form, with the layout
// and the signature that the checker believes in.
func TestTypesAgreeWithCompiledCode(t *testing.T) {
	l := New(token.NewFileSet())
	sizes := types.SizesFor("gc", runtime.GOARCH)
	seen := map[types.Type]bool{}
	var visit func(types.Type)
	checkFunc := func(fn *types.Func) {
		sig := fn.Signature()
		want := sig.Params().Len()
		if sig.Recv() != nil {
			want++
		}
		if v, ok := l.Func(fn); !ok || v.Type().NumIn() != want || v.Type().NumOut() != sig.Results().Len() {
			t.Errorf("Func(%v) = %v, %v", fn, v, ok)
		}
		visit(sig)
	}
	visit = func(typ types.Type) {
		if typ = types.Unalias(typ); seen[typ] {
			return
		}
		seen[typ] = true
		switch typ := typ.(type) {
		case *types.Named:
			if typ.TypeParams().Len() > 0 {
				return
			}
			if iface, ok := typ.Underlying().(*types.Interface); ok && !iface.IsMethodSet() {
				return
			}
			if rt, ok := l.Type(typ.Obj()); !ok || int64(rt.Size()) != sizes.Sizeof(typ) {
				t.Errorf("Type(%v) = %v, %v; want %d bytes", typ, rt, ok, sizes.Sizeof(typ))
			}
			for method := range typ.Methods() {
				if method.Exported() && method.Signature().TypeParams().Len() == 0 {
					checkFunc(method)
				}
			}
			visit(typ.Underlying())
		case *types.Struct:
			for field := range typ.Fields() {
				visit(field.Type())
			}
		case *types.Interface:
			for method := range typ.Methods() {
				visit(method.Type())
			}
		case *types.Signature:
			visit(typ.Params())
			visit(typ.Results())
		case *types.Tuple:
			for v := range typ.Variables() {
				visit(v.Type())
			}
		case interface{ Elem() types.Type }:
			visit(typ.Elem())
		}
	}
	for _, path := range l.Paths() {
		pkg, err := l.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if !token.IsExported(name) {
				continue
			}
			switch obj := pkg.Scope().Lookup(name).(type) {
			case *types.Func:
				if obj.Signature().TypeParams().Len() == 0 {
					checkFunc(obj)
				}
			case *types.Var:
				if v, ok := l.Var(obj); !ok || int64(v.Type().Elem().Size()) != sizes.Sizeof(obj.Type()) {
					t.Errorf("Var(%v) = %v, %v", obj, v, ok)
				}
				visit(obj.Type())
			default:
				visit(obj.Type())
			}
		}
	}
}

func TestValuesAreTheRealOnes(t *testing.T) {
	l := New(token.NewFileSet())
	if v, _ := l.Var(lookup(t, l, "os", "Args").(*types.Var)); v.Interface() != &os.Args {
		t.Errorf("os.Args is at %v", v)
	}
	order, _ := l.Var(lookup(t, l, "encoding/binary", "BigEndian").(*types.Var))
	method, _ := l.Func(lookup(t, l, "encoding/binary", "BigEndian.Uint16").(*types.Func))
	if got := method.Call([]reflect.Value{order.Elem(), reflect.ValueOf([]byte{1, 2})})[0].Uint(); got != 258 {
		t.Errorf("BigEndian.Uint16 = %d", got)
	}
	if _, ok := l.Var(lookup(t, l, "flag", "FlagSet.Usage").(*types.Var)); ok {
		t.Error("a field was taken for the package's variable of the same name")
	}
	for _, path := range []string{"no/such", "builtin", "plugin", "internal/poll", ""} {
		if _, err := l.Import(path); err == nil {
			t.Errorf("Import(%q) succeeded", path)
		}
	}
}

func TestEachPlatformHasItsOwnConstants(t *testing.T) {
	for _, c := range []struct{ goos, goarch, create, separator string }{
		{"linux", "amd64", "64", "47"}, {"linux", "arm64", "64", "47"},
		{"darwin", "amd64", "512", "47"}, {"darwin", "arm64", "512", "47"},
		{"windows", "amd64", "64", "92"}, {"windows", "arm64", "64", "92"},
	} {
		l := New(token.NewFileSet())
		l.platform = archive.Variant(c.goos, c.goarch)
		l.compiled["syscall"].symbols = nil // this platform's would reshape the structs
		for _, path := range l.Paths() {
			if _, err := l.Import(path); err != nil {
				t.Fatal(err)
			}
		}
		value := func(path, name string) string { return lookup(t, l, path, name).(*types.Const).Val().String() }
		got := fmt.Sprintln(value("runtime", "GOOS"), value("runtime", "GOARCH"), value("os", "O_CREATE"), value("path/filepath", "Separator"))
		if want := fmt.Sprintf("%q %q %s %s\n", c.goos, c.goarch, c.create, c.separator); got != want {
			t.Errorf("got %swant %s", got, want)
		}
		attr := lookup(t, l, "syscall", "SysProcAttr").Type().Underlying().String()
		if strings.Contains(attr, "HideWindow") != (c.goos == "windows") {
			t.Errorf("on %s, SysProcAttr is %s", c.goos, attr)
		}
	}
}

func TestTwinsMatchTheirOriginals(t *testing.T) {
	l := New(token.NewFileSet())
	for _, path := range []string{"slices", "maps", "cmp", "iter", "errors", "sync", "math/rand/v2", "reflect"} {
		pkg, err := l.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			fn, ok := pkg.Scope().Lookup(name).(*types.Func)
			if !ok || fn.Signature().TypeParams().Len() == 0 {
				continue
			}
			body, source, ok := l.Body(fn)
			if !ok {
				t.Fatalf("%v has no twin", fn)
			}
			var params []types.Type
			for param := range fn.Signature().TypeParams().TypeParams() {
				params = append(params, param)
			}
			got, err := types.Instantiate(nil, body.Type(), params, true)
			if want, _ := types.Instantiate(nil, fn.Type(), params, false); err != nil || !types.Identical(got, want) {
				t.Errorf("the twin of %v is %v: %v", fn, body, err)
			}
			if len(source.Info.InitOrder) > 0 {
				t.Errorf("the twin of %s has variables", path)
			}
		}
	}
	if _, _, ok := l.Body(lookup(t, l, "unique", "Make").(*types.Func)); ok {
		t.Error("unique.Make has a body")
	}
}

// ContextTwin panics at a twin that a cell could not call in its function's place.
func TestEveryContextTwinIsUsed(t *testing.T) {
	l := New(token.NewFileSet())
	for _, table := range own.Packages {
		pkg, err := l.Import(table.Path)
		if err != nil {
			t.Fatal(err)
		}
		var funcs []*types.Func
		for _, name := range pkg.Scope().Names() {
			if fn, ok := pkg.Scope().Lookup(name).(*types.Func); ok {
				funcs = append(funcs, fn)
			} else if named, ok := pkg.Scope().Lookup(name).Type().(*types.Named); ok && named.Obj().Name() == name {
				funcs = slices.AppendSeq(funcs, named.Methods())
			}
		}
		used := map[string]bool{}
		for _, fn := range funcs {
			if _, compiled := l.Func(fn); compiled {
				used[fn.FullName()+"Context"] = l.ContextTwin(fn).IsValid()
			}
		}
		for _, fn := range funcs {
			if fn.Exported() && strings.HasSuffix(fn.Name(), "Context") && !used[fn.FullName()] {
				t.Errorf("%s is the twin of nothing", fn.FullName())
			}
		}
	}
}

func TestDoc(t *testing.T) {
	l := New(token.NewFileSet())
	fmtName := types.NewPkgName(token.NoPos, nil, "fmt", lookup(t, l, "fmt", "Println").Pkg())
	for obj, want := range map[types.Object]string{
		lookup(t, l, "fmt", "Println"):                      "Println formats",
		lookup(t, l, "gonum.org/v1/gonum/mat", "Dense.Mul"): "Mul takes the matrix product",
		lookup(t, l, "gonum.org/v1/gonum/mat", "Matrix.At"): "At returns the value",
		lookup(t, l, "net/http", "Client.Timeout"):          "Timeout specifies",
		lookup(t, l, "sync/atomic", "Pointer.Load"):         "Load atomically",
		lookup(t, l, "bufio", "ReadWriter.ReadString"):      "ReadString reads",
		lookup(t, l, "unsafe", "Sizeof"):                    "Sizeof takes",
		types.Universe.Lookup("append"):                     "The append built-in",
		fmtName:                                             "Package fmt",
	} {
		if got := l.Doc(obj); !strings.HasPrefix(got, want) {
			t.Errorf("Doc(%v) = %.60q, want %q...", obj, got, want)
		}
	}
}

func BenchmarkImportPreloaded(b *testing.B) {
	for b.Loop() {
		l := New(token.NewFileSet())
		lookup(b, l, "fmt", "Println")
		lookup(b, l, "gonum.org/v1/gonum/mat", "Dense")
		lookup(b, l, "gonum.org/v1/plot/plotter", "XYs")
		lookup(b, l, "github.com/eigenbook/eigenbook/stdlib/dimred", "PCA")
	}
}
