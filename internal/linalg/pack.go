package linalg

import (
	"math"
	"sync"
	"unsafe"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
)

// strips is an operand laid out for the kernels. Its lanes, which are the rows
// of a or the columns of b, come in groups.
type strips[T Float] struct {
	data                           []T
	group                          int // lanes in a group
	groupStep, laneStep, depthStep int
}

// offset is where a lane starts in data.
func (s *strips[T]) offset(lane int) int {
	return lane/s.group*s.groupStep + lane%s.group*s.laneStep
}

// pack copies v into panels: groups of columns, each stored row by row.
func (s *slab[T]) pack(buffer *[]T, v View[T]) strips[T] {
	depth, cols := v.Dims()
	panel := s.kernels.Panel()
	packed := strips[T]{
		data:  grow(buffer, depth*roundUp(cols, panel)),
		group: panel, groupStep: depth * panel, laneStep: 1, depthStep: panel,
	}
	if v.transposed {
		for j := 0; j < cols; j += panel {
			part := v.Slice(0, depth, j, min(j+panel, cols))
			part.copyTo(s.kernels, Wrap(depth, panel, packed.data[j*depth:]).ColRange(0, part.stored.Rows))
		}
		return packed
	}
	// The processor can fetch ahead along only a few rows at once.
	const together = 8
	src := v.stored
	src.mustFit()
	for p := 0; p < depth; p += together {
		for j := 0; j < cols; j += panel {
			shift, scale := v.adjustments(j)
			s.kernels.Copy(&packed.data[j*depth+p*panel], panel, &src.Data[p*src.Stride+j], src.Stride,
				min(together, depth-p), min(panel, cols-j), &shift[0], &scale[0])
		}
	}
	return packed
}

// readsInPlace says whether the kernels, which take any strides, should read a
// where it lies. Stored columns are slow to read, so only short ones used once are.
func (s *slab[T]) readsInPlace() bool {
	a := &s.a
	return a.shift == nil && a.scale == nil && !s.symmetric &&
		(!a.transposed || a.stored.Rows <= 64 && s.c.Cols <= s.kernels.Panel())
}

// prepareRows lays out rows of a.
func (s *slab[T]) prepareRows(a View[T]) strips[T] {
	m := a.stored
	switch inPlace := s.readsInPlace(); {
	case a.transposed && inPlace:
		return strips[T]{data: m.Data, group: 1, groupStep: 1, laneStep: 1, depthStep: m.Stride}
	case a.transposed:
		return s.pack(&s.space.a, a.T())
	case !inPlace:
		stride := roundUp(m.Cols, cacheLine/sizeOf[T]())
		m = Matrix[T]{Rows: m.Rows, Cols: m.Cols, Stride: stride, Data: grow(&s.space.a, roundUp(m.Rows, s.kernels.Rows)*stride)}
		a.copyTo(s.kernels, m)
	}
	return strips[T]{data: m.Data, group: 1, groupStep: m.Stride, laneStep: m.Stride, depthStep: 1}
}

// prefetch makes the tiles of the given area of c fetch the memory of next
// meanwhile, evenly. An empty next leaves the cache alone.
func (s *slab[T]) prefetch(next View[T], area int) {
	m, ahead := &next.stored, &s.space.ahead
	if len(m.Data) == 0 {
		*ahead = simd.Prefetch{At: uintptr(unsafe.Pointer(ahead)), RowEnd: math.MaxInt}
		return
	}
	rows, row, stride := m.Rows, m.Cols*sizeOf[T]()+cacheLine, m.Stride*sizeOf[T]()
	if row >= stride { // it is all one run
		rows, row = 1, rows*stride
		stride = row
	}
	steps := max(area/(s.kernels.Rows*s.kernels.Panel()), 1) * s.depth()
	first := uintptr(unsafe.Pointer(&m.Data[0]))
	*ahead = simd.Prefetch{At: first, RowEnd: first + uintptr(row), Row: row, Stride: stride, Step: min(ceilDiv(rows*row, steps), s.kernels.Rows*8)}
}

// workspace is the scratch memory of one core.
type workspace[T Float] struct {
	a, b, tile []T
	ahead      simd.Prefetch
}

// workspaces holds those of float32 and of float64.
var workspaces [2]sync.Pool

func takeWorkspace[T Float]() *workspace[T] {
	if w, ok := workspaces[sizeOf[T]()/8].Get().(*workspace[T]); ok {
		return w
	}
	return new(workspace[T])
}

func (w *workspace[T]) release() { workspaces[sizeOf[T]()/8].Put(w) }

// grow returns the first n elements of the buffer, replacing it if it is too short.
func grow[T Float](buffer *[]T, n int) []T {
	if len(*buffer) < n {
		*buffer = make([]T, roundUp(n, 1024)) // sizes like these start on a cache line
	}
	return (*buffer)[:n]
}

const cacheLine = 64 // bytes

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }
