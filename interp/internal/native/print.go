package native

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// source is a unit as the text of a plugin.
type source struct {
	text   []byte
	digest string
	values []unsafe.Pointer // of the variables h0, h1 and so on
	// lines holds, for each function, the statement at each line of its file.
	lines [][]form.Stmt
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
	stale     = new(bool)
)

func onMain() bool {
	var marker byte
	bounds, here := *mainStack, uintptr(P(&marker))
	return bounds[0] <= here && here < bounds[1]
}

var (
	sharing bool // never set
	shared  any
)

// share tells escape analysis that what a value points to must be on the heap.
func share[T any](p *T) *T {
	if sharing {
		shared = *p
	}
	return p
}

// lend hides a pointer from escape analysis.
//
//go:nosplit
//go:nocheckptr
func lend(p P) P {
	address := uintptr(p)
	return P(address ^ 0)
}
`

// linked returns what the plugin's Link expects.
func (s *source) linked(m *rt.Machine) []unsafe.Pointer {
	var values []unsafe.Pointer
	for _, v := range []any{&m.Attention, m.Poll, m.Unwind, &m.MainStack, m.Knows, m.Host} {
		values = append(values, abi.InterfaceOf(v).Data)
	}
	return append(values, s.values...)
}

// plugin is a unit that is being printed.
type plugin struct {
	*unit
	source
	code, declarations, links bytes.Buffer
	types                     map[reflect.Type]string
	hosts                     map[string]string             // key and type to variable
	closures                  map[reflect.Type][]*form.Func // by signature
}

// digestMark stands for the digest in line directives until the text is whole.
const digestMark = "\x00"

func list(items []string) string { return strings.Join(items, ", ") }

// print writes the plugin. The same text always means the same values, so a
// cell that is run again finds its plugin already loaded.
func (u *unit) print(session int) *source {
	p := &plugin{unit: u, types: map[reflect.Type]string{}, hosts: map[string]string{}, closures: map[reflect.Type][]*form.Func{}, source: source{digest: digestMark}}
	p.lines = make([][]form.Stmt, len(u.funcs))
	for _, f := range u.funcs {
		if f.Closure {
			p.closures[f.Signature()] = append(p.closures[f.Signature()], f)
		}
	}
	var funcs, resumes []string
	for _, f := range u.funcs {
		w := p.writer(f)
		w.function()
		funcs = append(funcs, w.entry())
		resumes = append(resumes, w.resumption())
	}
	text := fmt.Appendf(nil, `%s
// Session %d.
var codes = new([%d]P) // of each function's way in
%s
func Link(values []P) ([]P, []func(int, []P), *bool) {
attention, poll, unwind = (*bool)(values[0]), *(*func())(P(&values[1])), *(*func(P, any) bool)(P(&values[2]))
mainStack, knows, host = (**[2]uintptr)(values[3]), *(*func() bool)(P(&values[4])), *(*func(func()))(P(&values[5]))
values = values[6:]
%sfuncs := []P{%s}
for i, f := range funcs { codes[i] = *(*P)(f) }
return funcs, []func(int, []P){%s}, stale
}
%s`, prelude, session, len(funcs), &p.declarations, &p.links, strings.Join(funcs, ", "), strings.Join(resumes, ", "), &p.code)
	sum := sha256.Sum256(text)
	p.digest = hex.EncodeToString(sum[:8])
	p.text = bytes.ReplaceAll(text, []byte(digestMark), []byte(p.digest))
	return &p.source
}

func (p *plugin) TypeName(t reflect.Type) string {
	if t.Name() != "" {
		return t.String()
	}
	if p.types[t] == "" {
		p.types[t] = "t" + strconv.Itoa(len(p.types))
		fmt.Fprintf(&p.declarations, "type %s = %v\n", p.types[t], t)
	}
	return p.types[t]
}

// hostName returns the variable that holds a pointer or a function of the host.
func (p *plugin) hostName(key string, value unsafe.Pointer, t reflect.Type) string {
	typ := p.TypeName(t)
	if key += " " + typ; p.hosts[key] == "" {
		name := "h" + strconv.Itoa(len(p.values))
		fmt.Fprintf(&p.declarations, "var %s %s // %q\n", name, typ, key)
		fmt.Fprintf(&p.links, "%s = *(*%s)(P(&values[%d]))\n", name, typ, len(p.values))
		p.hosts[key], p.values = name, append(p.values, value)
	}
	return p.hosts[key]
}
