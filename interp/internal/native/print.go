package native

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// source is a unit as the text of a plugin.
type source struct {
	text   []byte
	digest string
	values []reflect.Value // of the variables h0, h1 and so on
}

// prelude is the start of every plugin. Link sets its variables.
const prelude = `package main

import (
	"math"
	"math/bits"
	"unsafe"
)

var _, _ = math.Sqrt, bits.Len

type P = unsafe.Pointer

var (
	attention *bool
	poll      func()
	unwind    func(P, any) bool
	mainStack **[2]uintptr
	knows     func() bool
	host      func(func())
	stale     bool
)

func onMain() bool {
	var marker byte
	bounds, here := *mainStack, uintptr(P(&marker))
	return bounds[0] <= here && here < bounds[1]
}
`

// addresses returns what the plugin's Link expects.
func (s *source) addresses(m *rt.Machine) []unsafe.Pointer {
	var machine []reflect.Value
	for _, v := range []any{&m.Attention, m.Poll, m.Unwind, &m.MainStack, m.Knows, m.Host} {
		machine = append(machine, reflect.ValueOf(v))
	}
	var list []unsafe.Pointer
	for _, v := range slices.Concat(machine, s.values) {
		p := reflect.New(v.Type())
		p.Elem().Set(v)
		list = append(list, p.UnsafePointer())
	}
	return list
}

type printer struct {
	*unit
	source
	code, declarations, links bytes.Buffer
	types                     map[reflect.Type]string
	hosts                     map[string]string // symbol key to variable
}

// digestMark stands for the digest in line directives until the text is whole.
const digestMark = "\x00"

func list(items []string) string { return strings.Join(items, ", ") }

// print writes the plugin. The same text always means the same values, so a
// cell that is run again finds its plugin already loaded.
func (u *unit) print(session int) *source {
	p := &printer{unit: u, types: map[reflect.Type]string{}, hosts: map[string]string{}, source: source{digest: digestMark}}
	var funcs, resumes []string
	for _, f := range u.funcs {
		w := &writer{printer: p, fn: f}
		w.function()
		funcs = append(funcs, w.entry())
		resumes = append(resumes, w.resumption())
	}
	text := fmt.Appendf(nil, `%s
// Session %d.
%s
func Link(values []P) ([]any, []func(int, []P), *bool) {
attention, poll, unwind = *(**bool)(values[0]), *(*func())(values[1]), *(*func(P, any) bool)(values[2])
mainStack, knows, host = *(***[2]uintptr)(values[3]), *(*func() bool)(values[4]), *(*func(func()))(values[5])
values = values[6:]
%sreturn []any{%s}, []func(int, []P){%s}, &stale
}
%s`, prelude, session, &p.declarations, &p.links, strings.Join(funcs, ", "), strings.Join(resumes, ", "), &p.code)
	sum := sha256.Sum256(text)
	p.digest = hex.EncodeToString(sum[:8])
	p.text = bytes.ReplaceAll(text, []byte(digestMark), []byte(p.digest))
	return &p.source
}

func (p *printer) typeName(t reflect.Type) string {
	if t.Name() != "" {
		return t.String()
	}
	if p.types[t] == "" {
		p.types[t] = "t" + strconv.Itoa(len(p.types))
		fmt.Fprintf(&p.declarations, "type %s = %v\n", p.types[t], t)
	}
	return p.types[t]
}

// hostName returns the variable that holds a value of the host.
func (p *printer) hostName(key string, v reflect.Value) string {
	if p.hosts[key] == "" {
		name, typ := "h"+strconv.Itoa(len(p.values)), p.typeName(v.Type())
		fmt.Fprintf(&p.declarations, "var %s %s // %q\n", name, typ, key)
		fmt.Fprintf(&p.links, "%s = *(*%s)(values[%d])\n", name, typ, len(p.values))
		p.hosts[key], p.values = name, append(p.values, v)
	}
	return p.hosts[key]
}
