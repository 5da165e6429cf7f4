package abi

import (
	"errors"
	"iter"
	"math/bits"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"unsafe"
)

// itab mirrors the runtime's answer to whether a type implements an interface.
// An interface value points to it, and two values are equal only if they share it.
type itab struct {
	iface, concrete *rtype
	_               uint32
	firstMethod     uintptr // zero if the answer is no
}

var (
	revising sync.Mutex
	// hidden holds the interface of each yes that has ceased to be true.
	hidden = map[*itab]*rtype{}
)

// MethodsChanged makes the process forget what it has learned of some types'
// methods, and of their pointer types'. Values of the types stay as they are.
func MethodsChanged(types []*Declared) error {
	if itabTable() == 0 {
		return errors.New("cannot find this Go release's table of interfaces")
	}
	revising.Lock()
	defer revising.Unlock()
	changed := map[uintptr]bool{}
	for _, d := range types {
		changed[uintptr(unsafe.Pointer(d.value))], changed[uintptr(unsafe.Pointer(d.pointer))] = true, true
	}
	table := *at[unsafe.Pointer](itabTable()) // a pointer, so that it outlasts being outgrown
	defer runtime.KeepAlive(table)
	for tab := range itabs(uintptr(table)) {
		if changed[uintptr(unsafe.Pointer(tab.concrete))] {
			tab.revise()
		}
	}
	for _, m := range modules() {
		m.forgetAssertions(changed)
	}
	program().clearJSONCaches()
	return nil
}

// itabTable returns the address of the runtime's pointer to its table, or zero.
var itabTable = sync.OnceValue(func() uintptr {
	iface, concrete := header(reflect.TypeFor[error]()), header(reflect.TypeOf(errors.ErrUnsupported))
	known := uintptr(methodTable(iface, concrete, false))
	for address, table := range program().pointers() {
		size, count := peek(table), peek(table+word)
		if bits.OnesCount(uint(size)) != 1 || count == 0 || count >= size {
			continue
		}
		// The runtime's own search.
		for i, slot := uintptr(1), uintptr(iface.hash^concrete.hash); i <= count; i, slot = i+1, slot+i {
			if entry := peek(table + (2+slot%size)*word); entry == known {
				return address
			} else if entry == 0 {
				break
			}
		}
	}
	return 0
})

// itabs yields the entries of the runtime's table, which follow its size and count.
func itabs(table uintptr) iter.Seq[*itab] {
	return func(yield func(*itab) bool) {
		for i := range load(table) {
			if entry := load(table + (2+i)*word); entry != 0 && !yield(at[itab](entry)) {
				return
			}
		}
	}
}

// revise hides a wrong answer from the runtime, which then works out a new one.
// A hidden yes goes on serving its values, and comes back when it is true again.
func (tab *itab) revise() {
	if iface := hidden[tab]; iface != nil {
		if tab.concrete.reflect().Implements(iface.reflect()) {
			delete(hidden, tab)
			tab.iface = iface
		}
		return
	}
	yes := tab.firstMethod != 0
	if tab.iface.kind == 0 || yes == tab.concrete.reflect().Implements(tab.iface.reflect()) {
		return
	}
	if yes {
		hidden[tab] = tab.iface
	}
	nobody := (*rtype)(reserve(unsafe.Sizeof(rtype{})))
	nobody.hash = tab.iface.hash // which keeps the entry's place when the table grows
	tab.iface = nobody
}

// forgotten takes the place of a type in a cache, where a gap would end a search.
var forgotten rtype

// forgetAssertions clears the answers that the compiler keeps at each type assertion and type switch.
func (m *module) forgetAssertions(changed map[uintptr]bool) {
	for site, cache := range m.pointers() {
		mask := peek(cache)
		if mask == 0 || mask > 1<<20 || mask&(mask+1) != 0 {
			continue
		}
		var entrySize uintptr
		switch next := peek(site + word); {
		case isInterface(next): // {cache, interface}
			entrySize = 2 * word
		case 0 < next && next < 1<<16 && isInterface(peek(site+2*word)): // {cache, count, interfaces...}
			entrySize = 3 * word
		default:
			continue
		}
		for i := range mask + 1 {
			if entry := cache + word + i*entrySize; changed[peek(entry)] {
				Poke(at[unsafe.Pointer](entry), unsafe.Pointer(&forgotten))
			}
		}
	}
}

func isInterface(address uintptr) bool {
	return peek(address) == 2*word && peek(address+word) == 2*word && reflect.Kind(at[rtype](address).kind) == reflect.Interface
}

// clearJSONCaches empties each global sync.Map that holds encoding/json's plans for types.
func (m *module) clearJSONCaches() {
	// Maps that are in use agree in every word but their root and their seed.
	const words = unsafe.Sizeof(sync.Map{}) / word
	var probes [2]sync.Map
	probes[0].Store(0, 0)
	probes[1].Store(0, 0)
	a, b := *(*[words]uintptr)(unsafe.Pointer(&probes[0])), *(*[words]uintptr)(unsafe.Pointer(&probes[1]))
	isMap := func(address uintptr) bool {
		for i := range words {
			if a[i] == b[i] && load(address+i*word) != a[i] {
				return false
			}
		}
		return true
	}
	for address := m.bss.start; address+words*word <= m.bss.end; address += word {
		if isMap(address) && holdsJSONPlans(at[sync.Map](address)) {
			at[sync.Map](address).Clear()
		}
	}
}

func holdsJSONPlans(cache *sync.Map) bool {
	for key, value := range cache.Range {
		t := reflect.TypeOf(value)
		if t != nil && t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		_, byType := key.(reflect.Type)
		return byType && t != nil && strings.HasPrefix(t.PkgPath(), "encoding/json")
	}
	return false
}
