package npy

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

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

// Write writes an array of the given shape, whose elements are those of the parts.
func Write[T Number](w io.Writer, shape []int, parts iter.Seq[[]T]) error {
	dtype, encode := encoder[T]()
	if err := writeHeader(w, dtype, shape...); err != nil {
		return err
	}
	var raw []byte
	for part := range parts {
		for _, v := range part {
			if raw = encode(raw, v); len(raw) >= 1<<16 {
				if _, err := w.Write(raw); err != nil {
					return err
				}
				raw = raw[:0]
			}
		}
	}
	_, err := w.Write(raw)
	return err
}

func encoder[T Number]() (dtype string, encode func([]byte, T) []byte) {
	order := binary.LittleEndian
	switch any(T(0)).(type) {
	case float64:
		return "<f8", func(b []byte, v T) []byte { return order.AppendUint64(b, math.Float64bits(float64(v))) }
	case float32:
		return "<f4", func(b []byte, v T) []byte { return order.AppendUint32(b, math.Float32bits(float32(v))) }
	case int32:
		return "<i4", func(b []byte, v T) []byte { return order.AppendUint32(b, uint32(int32(v))) }
	}
	return "<i8", func(b []byte, v T) []byte { return order.AppendUint64(b, uint64(int64(v))) }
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
