package abi

import (
	"iter"
	"reflect"
	"runtime/debug"
	"unsafe"
)

// The linker gives out no names for the caches that caches.go clears, and Go
// releases rename them. They are found by their shape, among the program's
// global variables. Addresses stay plain numbers, since a word there may be none.

type span struct{ start, end uintptr }

func (s span) holds(address uintptr) bool { return s.start <= address && address < s.end }

// module mirrors the start of the runtime's record of the program or of a plugin.
type module struct {
	_                          [1 + 6*3 + 3]uintptr
	text, plainData, data, bss span
}

//go:linkname findFunc runtime.findfunc
func findFunc(pc uintptr) (info struct {
	function unsafe.Pointer
	module   *module
})

//go:linkname lastModule runtime.lastmoduledatap
var lastModule *module

func program() *module { return findFunc(reflect.ValueOf(TypeAt).Pointer()).module }

// modules returns the program and its plugins. Go releases move the link from one to the next.
func modules() []*module {
	const mostWords, mostPlugins = 128, 1 << 16
	first, last := uintptr(unsafe.Pointer(program())), uintptr(unsafe.Pointer(lastModule))
	for link := unsafe.Sizeof(module{}); link < mostWords*word; link += word {
		var list []*module
		for next := first; isModule(next) && len(list) < mostPlugins; next = peek(next + link) {
			if list = append(list, at[module](next)); next == last {
				return list
			}
		}
	}
	return []*module{program()}
}

func isModule(address uintptr) bool {
	code := peek(address + unsafe.Offsetof(module{}.text))
	return code != 0 && uintptr(unsafe.Pointer(findFunc(code).module)) == address
}

// pointers yields the address and value of each initialised global word that may point to a variable.
func (m *module) pointers() iter.Seq2[uintptr, uintptr] {
	return func(yield func(address, target uintptr) bool) {
		constants := span{m.text.start, m.plainData.start}
		for address := m.data.start; address < m.data.end; address += word {
			if target := load(address); mayBeAddress(target) && !constants.holds(target) && !yield(address, target) {
				return
			}
		}
	}
}

func mayBeAddress(n uintptr) bool { return n%word == 0 && 1<<16 <= n && n < 1<<48 }

// peek returns the word at an address, or zero if there is none.
func peek(address uintptr) uintptr {
	if !mayBeAddress(address) {
		return 0
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	return load(address)
}

//go:norace
//go:nocheckptr
//go:noinline
func load(address uintptr) uintptr { return *(*uintptr)(unsafe.Add(nil, address)) }

//go:nocheckptr
func at[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }
