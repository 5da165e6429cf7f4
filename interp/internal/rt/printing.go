package rt

import (
	"encoding/json"
	"fmt"
	htmltemplate "html/template"
	"io"
	"log"
	"log/slog"
	"os"
	"reflect"
	"slices"
	"sync"
	"text/template"
)

// printSubstitutes replaces the functions that walk any value by reflection,
// which takes none of the maps' locks.
func (m *Machine) printSubstitutes() map[string]any {
	fprint, fprintln := m.printing(fmt.Fprint), m.printing(fmt.Fprintln)
	fprintf := func(w io.Writer, format string, values ...any) (int, error) {
		if m.HoldMaps(values...) {
			defer m.ReleaseMaps()
			w = lendingWriter{m, w}
		}
		return fmt.Fprintf(w, format, values...)
	}
	substitutes := map[string]any{
		"fmt.Fprint":   fprint,
		"fmt.Fprintln": fprintln,
		"fmt.Fprintf":  fprintf,
		"fmt.Print":    func(values ...any) (int, error) { return fprint(os.Stdout, values...) },
		"fmt.Println":  func(values ...any) (int, error) { return fprintln(os.Stdout, values...) },
		"fmt.Printf":   func(format string, values ...any) (int, error) { return fprintf(os.Stdout, format, values...) },
		"fmt.Sprint":   m.spelling(fmt.Sprint),
		"fmt.Sprintln": m.spelling(fmt.Sprintln),
		"fmt.Sprintf":  formatting(m, fmt.Sprintf),
		"fmt.Errorf":   formatting(m, fmt.Errorf),

		"encoding/json.NewEncoder": func(w io.Writer) *json.Encoder { return json.NewEncoder(lendingWriter{m, w}) },
	}
	// These are slow enough to be called by reflection.
	for name, fn := range map[string]any{
		"fmt.Append": fmt.Append, "fmt.Appendf": fmt.Appendf, "fmt.Appendln": fmt.Appendln,
		"log.Print": log.Print, "log.Printf": log.Printf, "log.Println": log.Println,
		"(*log.Logger).Print": (*log.Logger).Print, "(*log.Logger).Printf": (*log.Logger).Printf, "(*log.Logger).Println": (*log.Logger).Println,
		"log/slog.Info": slog.Info, "log/slog.Warn": slog.Warn, "log/slog.Error": slog.Error,
		"encoding/json.Marshal": json.Marshal, "encoding/json.MarshalIndent": json.MarshalIndent,
		"(*encoding/json.Encoder).Encode":   (*json.Encoder).Encode,
		"reflect.DeepEqual":                 reflect.DeepEqual,
		"(*text/template.Template).Execute": (*template.Template).Execute,
		"(*html/template.Template).Execute": (*htmltemplate.Template).Execute,
	} {
		substitutes[name] = m.holdingMaps(reflect.ValueOf(fn)).Interface()
	}
	return substitutes
}

func (m *Machine) printing(fprint func(io.Writer, ...any) (int, error)) func(io.Writer, ...any) (int, error) {
	return func(w io.Writer, values ...any) (int, error) {
		if m.HoldMaps(values...) {
			defer m.ReleaseMaps()
			w = lendingWriter{m, w}
		}
		return fprint(w, values...)
	}
}

func (m *Machine) spelling(sprint func(...any) string) func(...any) string {
	return func(values ...any) string {
		if m.HoldMaps(values...) {
			defer m.ReleaseMaps()
		}
		return sprint(values...)
	}
}

func formatting[R any](m *Machine, sprintf func(string, ...any) R) func(string, ...any) R {
	return func(format string, values ...any) R {
		if m.HoldMaps(values...) {
			defer m.ReleaseMaps()
		}
		return sprintf(format, values...)
	}
}

// holdingMaps returns fn, made safe for the maps in its last argument if that can be any values.
func (m *Machine) holdingMaps(fn reflect.Value) reflect.Value {
	t, last := fn.Type(), fn.Type().NumIn()-1
	if last < 0 || t.In(last) != reflect.TypeFor[any]() && t.In(last) != reflect.TypeFor[[]any]() {
		return fn
	}
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		values := []any{args[last].Interface()}
		if t.IsVariadic() {
			values = values[0].([]any)
		}
		if m.HoldMaps(values...) {
			defer m.ReleaseMaps()
			if i := slices.Index(slices.Collect(t.Ins()), reflect.TypeFor[io.Writer]()); i >= 0 && !args[i].IsNil() {
				args[i] = reflect.ValueOf(lendingWriter{m, args[i].Interface().(io.Writer)})
			}
		}
		return forward(fn, args)
	})
}

// forward calls fn with arguments as reflect.MakeFunc receives them.
func forward(fn reflect.Value, args []reflect.Value) []reflect.Value {
	if fn.Type().IsVariadic() {
		return fn.CallSlice(args)
	}
	return fn.Call(args)
}

// lendingWriter lets maps change during a write, whose reader may need one.
type lendingWriter struct {
	m *Machine
	w io.Writer
}

func (l lendingWriter) Write(text []byte) (int, error) {
	defer l.m.lendMaps()()
	return l.w.Write(text)
}

var mapBearers sync.Map // reflect.Type to bool

// mayBearMap reports whether a value can lead to a map that a cell fills.
func mayBearMap(value any) bool {
	t := reflect.TypeOf(value)
	if t == nil || t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String {
		return false
	}
	bears, known := mapBearers.Load(t)
	if !known {
		bears = leadsToMap(t, map[reflect.Type]bool{})
		mapBearers.Store(t, bears)
	}
	return bears.(bool)
}

func leadsToMap(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Map, reflect.Interface:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return leadsToMap(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			// A library's private fields hold its own maps.
			if (field.IsExported() || field.PkgPath == "main") && leadsToMap(field.Type, seen) {
				return true
			}
		}
	}
	return false
}
