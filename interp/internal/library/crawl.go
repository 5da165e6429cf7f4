package library

import "reflect"

// crawler finds the named types that no table can spell, by following the
// fields, elements and signatures of those that it can.
type crawler struct {
	crawled map[*compiled]bool
	seen    map[reflect.Type]bool
	named   map[typeKey]reflect.Type
}

type typeKey struct{ path, name string }

// search returns the wanted type if c's symbols, or any crawled before, lead to it.
func (w *crawler) search(c *compiled, wanted typeKey) reflect.Type {
	if w.named[wanted] == nil && c != nil && !w.crawled[c] {
		if w.crawled == nil {
			*w = crawler{map[*compiled]bool{}, map[reflect.Type]bool{}, map[typeKey]reflect.Type{}}
		}
		w.crawled[c] = true
		for _, s := range c.symbols {
			w.visit(reflect.TypeOf(s.Value))
		}
	}
	return w.named[wanted]
}

func (w *crawler) visit(t reflect.Type) {
	if w.seen[t] {
		return
	}
	w.seen[t] = true
	if t.PkgPath() != "" {
		w.named[typeKey{t.PkgPath(), t.Name()}] = t
		if t.Kind() != reflect.Interface {
			w.visitMethods(reflect.PointerTo(t))
		}
	}
	switch t.Kind() {
	case reflect.Map:
		w.visit(t.Key())
		w.visit(t.Elem())
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		w.visit(t.Elem())
	case reflect.Interface:
		w.visitMethods(t)
	case reflect.Struct:
		for field := range t.Fields() {
			w.visit(field.Type)
		}
	case reflect.Func:
		for in := range t.Ins() {
			w.visit(in)
		}
		for out := range t.Outs() {
			w.visit(out)
		}
	}
}

func (w *crawler) visitMethods(t reflect.Type) {
	for method := range t.Methods() {
		w.visit(method.Type)
	}
}
