package portable

import (
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// frame is the start of a call's frame. The results follow, then the arguments,
// and then whatever else the function needs. Each value begins on a word and
// fills whole words, so the bits above a small one can be anything.
type frame struct {
	// caller is the next spare frame while this one is spare.
	caller *frame
	// pc is current only while the frame calls, or Go code runs.
	pc      *instr
	start   *instr
	program *program
	env     unsafe.Pointer
	// self lets a part of the frame be reached as anything behind a pointer is.
	self unsafe.Pointer
}

const (
	word       = 8
	firstSlot  = int(unsafe.Sizeof(frame{}))
	envOffset  = int(unsafe.Offsetof(frame{}.env))
	selfOffset = int(unsafe.Offsetof(frame{}.self))
)

func (f *frame) at(offset int) unsafe.Pointer       { return unsafe.Add(unsafe.Pointer(f), offset) }
func (f *frame) int(offset int) *int                { return (*int)(f.at(offset)) }
func (f *frame) uint(offset int) *uint              { return (*uint)(f.at(offset)) }
func (f *frame) bool(offset int) *bool              { return (*bool)(f.at(offset)) }
func (f *frame) float(offset int) *float64          { return (*float64)(f.at(offset)) }
func (f *frame) pointer(offset int) *unsafe.Pointer { return (*unsafe.Pointer)(f.at(offset)) }
func (f *frame) slice(offset int) *abi.Slice        { return (*abi.Slice)(f.at(offset)) }
func (f *frame) string(offset int) *string          { return (*string)(f.at(offset)) }

func (f *frame) value(offset int, t reflect.Type) reflect.Value {
	return reflect.NewAt(t, f.at(offset)).Elem()
}

func wordsOf(t reflect.Type) int { return int(t.Size()+word-1) / word }

// layout is a frame that is being laid out.
type layout struct {
	fields []reflect.Type
	// scalars counts the words without pointers that follow the fields.
	scalars, size int
}

func newLayout() *layout {
	l := new(layout)
	l.add(reflect.TypeFor[frame]())
	return l
}

// add makes room for a value, and returns its offset.
func (l *layout) add(t reflect.Type) int {
	if abi.HasPointers(t) {
		l.endScalars()
		l.fields = append(l.fields, t)
	} else {
		l.scalars += wordsOf(t)
	}
	offset := l.size
	l.size += wordsOf(t) * word
	return offset
}

func (l *layout) endScalars() {
	if l.scalars > 0 {
		l.fields, l.scalars = append(l.fields, reflect.ArrayOf(l.scalars, intType)), 0
	}
}

// typ ends the frame with a spare word, since a small value is read as a whole one.
func (l *layout) typ() reflect.Type {
	l.add(intType)
	l.endScalars()
	return erase.Struct(l.fields...)
}

// slots holds the offsets of the results and arguments, which depend on the signature alone.
type slots struct{ results, args []int }

func slotsOf(signature reflect.Type) (s slots) {
	offset := firstSlot
	for t := range signature.Outs() {
		s.results, offset = append(s.results, offset), offset+wordsOf(t)*word
	}
	for t := range signature.Ins() {
		s.args, offset = append(s.args, offset), offset+wordsOf(t)*word
	}
	return s
}

// pointersOf reports for each word of a value whether it is a pointer.
func pointersOf(t reflect.Type) []bool {
	pointers := make([]bool, wordsOf(t))
	if !abi.HasPointers(t) {
		return pointers
	}
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if abi.HasPointers(f.Type) {
				copy(pointers[f.Offset/word:], pointersOf(f.Type))
			}
		}
	case reflect.Array:
		for elem, i := pointersOf(t.Elem()), 0; i < t.Len(); i++ {
			copy(pointers[i*len(elem):], elem)
		}
	default:
		pointers[0] = true
	}
	return pointers
}

// program is a translated function.
type program struct {
	id      int
	fn      *form.Func
	routine *Routine
	code    []instr
	// blocks holds the instruction before each, and vars the offset of each.
	blocks, vars []int
	sharing      *sharing
	recovered    int // the instruction after which a call goes on after a recovery

	layout   abi.Layout
	size     uintptr
	template unsafe.Pointer // a frame with the constants
}

// exit leads to a return, and stands for no statement.
func (p *program) exit() *instr { return &p.code[len(p.code)-2] }

func (p *program) newFrame() *frame {
	f := (*frame)(p.layout.New())
	p.layout.Move(unsafe.Pointer(f), p.template)
	f.start, f.program, f.self = &p.code[0], p, unsafe.Pointer(f)
	return f
}

func (p *program) variable(f *frame, v form.Var) reflect.Value { return f.value(p.vars[v.Index], v.T) }

// setVariable copies a variable from another tier's frame.
func (p *program) setVariable(f *frame, v form.Var, from []unsafe.Pointer) {
	abi.LayoutOf(v.T).Move(f.at(p.vars[v.Index]), from[v.Index])
}
