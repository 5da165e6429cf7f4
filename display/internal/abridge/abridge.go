// Package abridge prints any value in bounded space and time.
package abridge

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxParts = 2000   // a value with more parts than this is abridged
	maxBytes = 20_000 // and so is longer text
	edge     = 5      // elements kept at each end of a long list
	maxDepth = 8
)

// Sprint returns what %v prints for v. If v is huge or contains itself, it
// keeps the ends of each list and marks what it leaves out.
func Sprint(v any) string {
	value := reflect.ValueOf(v)
	if inner, ok := v.(reflect.Value); ok {
		value = inner // as fmt does
	}
	if budget := maxParts; fits(followed(value), &budget) {
		return shorten(fmt.Sprint(v))
	}
	var p printer
	if value.Kind() == reflect.Pointer {
		p.WriteByte('&')
	}
	p.print(followed(value), 0)
	return shorten(p.String())
}

// followed returns what v points to if fmt would print that, which it does only
// for the outermost pointer.
func followed(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Pointer && !printsItself(v) {
		switch v.Elem().Kind() {
		case reflect.Array, reflect.Slice, reflect.Struct, reflect.Map:
			return v.Elem()
		}
	}
	return v
}

func printsItself(v reflect.Value) bool {
	if !v.IsValid() || !v.CanInterface() || v.Kind() == reflect.Interface || v.NumMethod() == 0 {
		return false
	}
	switch v.Interface().(type) {
	case fmt.Formatter, fmt.Stringer, error:
		return true
	}
	return false
}

// fits reports whether fmt would visit no more than budget parts of v.
func fits(v reflect.Value, budget *int) bool {
	if *budget--; *budget < 0 {
		return false
	}
	if printsItself(v) {
		return true
	}
	switch v.Kind() {
	case reflect.String:
		return v.Len() <= maxBytes
	case reflect.Interface:
		return fits(v.Elem(), budget)
	case reflect.Struct:
		for i := range v.NumField() {
			if !fits(v.Field(i), budget) {
				return false
			}
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			if !fits(v.Index(i), budget) {
				return false
			}
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			if !fits(key, budget) || !fits(value, budget) {
				return false
			}
		}
	}
	return true
}

// printer writes fmt's notation with parts left out.
type printer struct {
	strings.Builder
	open []container // the slices and maps being printed
}

type container struct {
	address uintptr
	length  int
	of      reflect.Type
}

func (p *printer) print(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case depth > maxDepth || p.Len() > maxBytes:
		p.WriteString("…")
	case !v.IsValid():
		p.WriteString("<nil>")
	case printsItself(v):
		p.WriteString(shorten(fmt.Sprint(v)))
	case kind == reflect.String:
		p.WriteString(shorten(v.String()))
	case kind == reflect.Interface:
		p.print(v.Elem(), depth)
	case kind == reflect.Pointer && !v.IsNil():
		fmt.Fprintf(p, "%#x", v.Pointer())
	case kind == reflect.Struct:
		p.WriteByte('{')
		for i := range v.NumField() {
			if i > 0 {
				p.WriteByte(' ')
			}
			p.print(v.Field(i), depth+1)
		}
		p.WriteByte('}')
	case kind == reflect.Array:
		p.list(v.Len(), func(i int) { p.print(v.Index(i), depth+1) })
	case kind == reflect.Slice || kind == reflect.Map:
		p.printContainer(v, depth)
	default:
		fmt.Fprint(p, v)
	}
}

func (p *printer) printContainer(v reflect.Value, depth int) {
	this := container{v.Pointer(), v.Len(), v.Type()}
	if slices.Contains(p.open, this) {
		p.WriteString("<cycle>")
		return
	}
	p.open = append(p.open, this)
	defer func() { p.open = p.open[:len(p.open)-1] }()

	if v.Kind() == reflect.Slice {
		p.list(v.Len(), func(i int) { p.print(v.Index(i), depth+1) })
		return
	}
	entries := outerEntries(v)
	p.WriteString("map")
	p.list(v.Len(), func(i int) {
		if i >= edge {
			i -= v.Len() - len(entries)
		}
		p.print(entries[i].key, depth+1)
		p.WriteByte(':')
		p.print(entries[i].value, depth+1)
	})
}

// list prints the first and last few of n elements.
func (p *printer) list(n int, element func(i int)) {
	p.WriteByte('[')
	for i := 0; i < n; i++ {
		if i > 0 {
			p.WriteByte(' ')
		}
		if i == edge && n > 2*edge {
			fmt.Fprintf(p, "… %d more … ", n-2*edge)
			i = n - edge
		}
		element(i)
	}
	p.WriteByte(']')
}

type entry struct{ key, value reflect.Value }

// outerEntries returns a map's first and last few entries in order of key.
func outerEntries(m reflect.Value) []entry {
	var kept []entry
	for key, value := range m.Seq2() {
		at, _ := slices.BinarySearchFunc(kept, key, func(e entry, key reflect.Value) int { return compare(e.key, key) })
		if kept = slices.Insert(kept, at, entry{key, value}); len(kept) > 2*edge {
			kept = slices.Delete(kept, edge, edge+1)
		}
	}
	return kept
}

func compare(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	}
	var left, right printer
	left.print(a, 0)
	right.print(b, 0)
	return cmp.Compare(left.String(), right.String())
}

// shorten cuts the middle out of long text, between characters.
func shorten(s string) string {
	if len(s) <= maxBytes {
		return s
	}
	head, tail := maxBytes/4, len(s)-maxBytes/4
	for range utf8.UTFMax - 1 {
		if !utf8.RuneStart(s[head]) {
			head--
		}
		if !utf8.RuneStart(s[tail]) {
			tail++
		}
	}
	return fmt.Sprintf("%s … %d more bytes … %s", s[:head], tail-head, s[tail:])
}
