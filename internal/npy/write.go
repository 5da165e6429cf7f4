package npy

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

func writeHeader(w io.Writer, dtype string, shape ...int) error {
	var sizes strings.Builder
	for _, n := range shape {
		fmt.Fprintf(&sizes, "%d,", n)
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, &sizes)
	start := []byte(Magic + "\x01\x00")
	const alignment = 64
	header += strings.Repeat(" ", alignment-1-(len(start)+2+len(header))%alignment) + "\n"
	_, err := w.Write(append(binary.LittleEndian.AppendUint16(start, uint16(len(header))), header...))
	return err
}

// Write writes an array whose elements come in parts. They are written as they lie
// in memory, which the header describes.
func Write[T Number](w io.Writer, shape []int, parts iter.Seq[[]T]) error {
	if err := writeHeader(w, dtypeOf[T](), shape...); err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(w, 1<<16)
	for part := range parts {
		for chunk := range slices.Chunk(part, 1<<17) {
			if _, err := buffered.Write(bytesOf(chunk)); err != nil {
				return err
			}
		}
	}
	return buffered.Flush()
}

// dtypeOf is NumPy's name for T as it lies in memory.
func dtypeOf[T Number]() string {
	order, kind := "<", "i"
	if cpu.IsBigEndian {
		order = ">"
	}
	if T(1)/2 > 0 {
		kind = "f"
	}
	return fmt.Sprint(order, kind, unsafe.Sizeof(T(0)))
}

func bytesOf[T Number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}

// WriteList writes an array of one dimension.
func WriteList[T Number](w io.Writer, values []T) error {
	return Write(w, []int{len(values)}, slices.Values([][]T{values}))
}

// WriteMatrix writes an array of two dimensions.
func WriteMatrix(w io.Writer, m linalg.Dense) error {
	return Write(w, []int{m.Rows, m.Cols}, func(yield func([]float64) bool) {
		for i := 0; i < m.Rows && yield(m.Row(i)); {
			i++
		}
	})
}

// WriteText writes an array that is one string.
func WriteText(w io.Writer, text string) error {
	characters := []rune(cmp.Or(text, "\x00"))
	if err := writeHeader(w, fmt.Sprint("<U", len(characters))); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, characters)
}
