package form

import (
	"go/token"
	"iter"
	"reflect"
)

func walk(body []Stmt, yield func(Stmt) bool) bool {
	for _, s := range body {
		if !yield(s) {
			return false
		}
		if branch, ok := s.(*If); ok && (!walk(branch.Then, yield) || !walk(branch.Else, yield)) {
			return false
		}
	}
	return true
}

// Expressions yields every expression of a statement, each after its parts.
func Expressions(s Stmt) iter.Seq[Expr] {
	return func(yield func(Expr) bool) { walkExprs(s.Operands(), yield) }
}

func walkExprs(list []Expr, yield func(Expr) bool) bool {
	for _, e := range list {
		if !walkExprs(e.Operands(), yield) || !yield(e) {
			return false
		}
	}
	return true
}

// Container returns the struct or the array of which e is a part, or nil.
func Container(e Expr) Expr {
	switch e := e.(type) {
	case *Field:
		return e.X
	case *Index:
		if e.X.Type().Kind() == reflect.Array {
			return e.X
		}
	}
	return nil
}

// Site is a place in a cell.
type Site struct {
	Pos token.Pos
	// WholeLine is set when several operations on the line share the site.
	WholeLine bool
}

// SiteOf returns where a statement calls or can panic, or zero if it does neither.
func SiteOf(s Stmt) (site Site) {
	add := func(pos token.Pos) {
		if pos.IsValid() {
			site = Site{pos, site.WholeLine || site.Pos.IsValid() && site.Pos != pos}
		}
	}
	for e := range Expressions(s) {
		switch e := e.(type) {
		case *Deref:
			add(e.Pos)
		case *Index:
			add(e.Pos)
		case *Slice:
			add(e.Pos)
		case *Binary:
			add(e.Pos)
		}
	}
	switch s := s.(type) {
	case *Call:
		add(s.Pos)
	case *Loop:
		add(s.Pos)
	}
	return site
}
