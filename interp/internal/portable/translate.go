package portable

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// translator makes the program of one function.
type translator struct {
	routine *Routine
	code    []instr
	labels  []int // the instruction of each
	jumps   []int // the instructions whose n is a label so far

	layout    *layout
	sharing   *sharing
	constants map[constant]int
	strings   map[string]int
	zeros     map[reflect.Type]int
	// Temporaries last for a statement.
	busy []temporary
	idle map[reflect.Type][]int

	// scope is that of the function, or of a call that is being inlined.
	scope
	site *site
}

type scope struct {
	fn     *form.Func
	vars   []int // offsets
	blocks []label
	block  int
	// inlinedAt is the call that is being inlined, and end is where its returns go.
	inlinedAt *site
	end       label
}

type label int

// constant is a word of the template frame.
type constant struct {
	bits    uint64
	pointer unsafe.Pointer
}

type temporary struct {
	offset int
	typ    reflect.Type
}

var programs atomic.Int64

// newTranslator gives a function its variables, in the order that slotsOf expects.
func newTranslator(r *Routine, s *sharing) *translator {
	fn := r.fn
	t := &translator{
		routine: r, layout: newLayout(), scope: scope{fn: fn}, site: &site{fn: fn},
		constants: map[constant]int{}, strings: map[string]int{}, zeros: map[reflect.Type]int{}, idle: map[reflect.Type][]int{},
	}
	t.emit(instr{}) // which a call starts from, and does not run
	for _, v := range fn.Vars[:fn.Results+fn.Params] {
		if fn.Closure && v.Index == fn.Results {
			t.vars = append(t.vars, envOffset)
		} else {
			t.vars = append(t.vars, t.layout.add(v.T))
		}
	}
	t.vars, t.sharing = t.locals(t.vars, s), s
	return t
}

// locals adds the offsets of a function's remaining variables.
func (t *translator) locals(offsets []int, s *sharing) []int {
	for _, v := range s.fn.Vars[len(offsets):] {
		if leader := s.leader[v.Index]; leader != v.Index {
			offsets = append(offsets, offsets[leader])
		} else {
			offsets = append(offsets, t.layout.add(v.T))
		}
	}
	return offsets
}

func translate(r *Routine) *program {
	r.fn.Hot.Store(true)
	t := newTranslator(r, share(r.fn))
	t.body()
	recovered := len(t.code) - 1
	if r.fn.Defers != nil {
		t.statements(r.fn.Defers.Recovered)
	}
	p := t.finish()
	p.id, p.recovered = int(programs.Add(1)), recovered
	for i := range p.code {
		if p.code[i].op == opReturn {
			p.code[i].n = p.id
		}
	}
	return p
}

func (t *translator) finish() *program {
	t.site = nil
	t.emit(instr{op: opJump}) // the exit
	t.emit(instr{op: opReturn})
	for _, i := range t.jumps {
		t.code[i].n = (t.labels[t.code[i].n] - 1 - i) * instrSize
	}
	fuse(t.code, t.known(unsafe.Pointer(&t.routine.machine.Stopping)))

	frameType := t.layout.typ()
	p := &program{fn: t.fn, routine: t.routine, code: t.code, vars: t.vars, sharing: t.sharing, layout: abi.LayoutOf(frameType), size: frameType.Size()}
	for _, start := range t.blocks {
		p.blocks = append(p.blocks, t.labels[start]-1)
	}
	p.template = p.layout.New()
	template := (*frame)(p.template)
	for c, offset := range t.constants {
		if c.pointer != nil {
			*template.pointer(offset) = c.pointer
		} else {
			*template.uint(offset) = uint(c.bits)
		}
	}
	for s, offset := range t.strings {
		*template.string(offset) = s
	}
	return p
}

func (t *translator) emit(in instr) {
	if in.detail == nil {
		in.detail = new(detail)
	}
	in.site = t.site
	t.code = append(t.code, in)
}

// checked emits an instruction that runs do if its quick way fails.
func (t *translator) checked(in instr, do func(*frame)) {
	in.detail = &detail{do: do}
	t.emit(in)
}

// host emits work for Go code.
func (t *translator) host(do func(*frame)) { t.checked(instr{op: opHost}, do) }

func (t *translator) newLabel() label {
	t.labels = append(t.labels, -1)
	return label(len(t.labels) - 1)
}

func (t *translator) bind(l label) { t.labels[l] = len(t.code) }

func (t *translator) jump(in instr, to label) {
	in.n, t.jumps = int(to), append(t.jumps, len(t.code))
	t.emit(in)
}

// temporary returns room for a value until the end of the statement.
func (t *translator) temporary(typ reflect.Type) (offset int) {
	if !abi.HasPointers(typ) && typ.Size() <= word {
		typ = intType
	}
	if idle := t.idle[typ]; len(idle) > 0 {
		offset, t.idle[typ] = idle[len(idle)-1], idle[:len(idle)-1]
	} else {
		offset = t.layout.add(typ)
	}
	t.busy = append(t.busy, temporary{offset, typ})
	return offset
}

func (t *translator) body() {
	for range t.fn.Blocks {
		t.blocks = append(t.blocks, t.newLabel())
	}
	for i, block := range t.fn.Blocks {
		t.block = i
		t.bind(t.blocks[i])
		body := block.Body
		switch last := body[len(body)-1].(type) {
		case *form.Goto:
			if last.To.Index == i+1 {
				body = body[:len(body)-1]
			}
		case *form.Return:
			if t.inlinedAt != nil && i == len(t.fn.Blocks)-1 {
				body = body[:len(body)-1]
			}
		}
		t.statements(body)
	}
}

func (t *translator) statements(list []form.Stmt) {
	for _, s := range list {
		for _, temp := range t.busy {
			t.idle[temp.typ] = append(t.idle[temp.typ], temp.offset)
		}
		t.busy, t.site = t.busy[:0], &site{t.fn, s, t.inlinedAt}
		t.statement(s)
	}
}

func (t *translator) statement(s form.Stmt) {
	switch s := s.(type) {
	case *form.Assign:
		t.assign(s.To, s.From)
	case *form.If:
		t.choose(s)
	case *form.Goto:
		if s.To.Index > t.block {
			t.jump(instr{op: opJump}, t.blocks[s.To.Index])
		} else {
			t.site.stmt = s.To.Body[0]
			t.jump(instr{op: opLoop}, t.blocks[s.To.Index])
		}
	case *form.Return:
		if t.inlinedAt != nil {
			t.jump(instr{op: opJump}, t.end)
		} else {
			t.emit(instr{op: opReturn})
		}
	case *form.Loop, *form.Unreachable:
	case *form.Call:
		t.call(s)
	case *form.Close:
		r, to, env := NewRoutine(t.routine.machine, s.Func), t.vars[s.To.Index], t.operand(s.Env)
		t.host(func(f *frame) { *f.pointer(to) = r.Value(*f.pointer(env), nil) })
	case *form.MapLoad:
		t.mapLoad(s)
	case *form.MapStore:
		t.mapStore(s)
	case *form.MapDelete:
		typ, table, key := abi.MapTypeOf(s.Map.Type()), t.operand(s.Map), t.operand(s.Key)
		t.host(func(f *frame) { typ.Delete(*f.pointer(table), f.at(key)) })
	default:
		panic(fmt.Sprintf("portable: unknown statement %T", s))
	}
}

func (t *translator) choose(s *form.If) {
	first, second, when := s.Then, s.Else, true
	if first == nil {
		first, second, when = second, nil, false
	}
	if first = t.withoutIdleCopies(first); len(first) == 1 {
		if jump, ok := first[0].(*form.Goto); ok && jump.To.Index > t.block {
			t.branch(s.Cond, when, t.blocks[jump.To.Index])
			t.statements(second)
			return
		}
	}
	other, end := t.newLabel(), t.newLabel()
	t.branch(s.Cond, !when, other)
	if t.statements(first); second != nil {
		t.jump(instr{op: opJump}, end)
	}
	t.bind(other)
	t.statements(second)
	t.bind(end)
}

func (t *translator) withoutIdleCopies(list []form.Stmt) []form.Stmt {
	return slices.DeleteFunc(slices.Clone(list), func(s form.Stmt) bool {
		to, from, ok := asCopy(s)
		return ok && t.vars[to.Index] == t.vars[from.Index]
	})
}
