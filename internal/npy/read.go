// Package npy reads and writes NumPy's arrays (.npy) and archives of them (.npz).
//
// Package npyio parses the headers. The elements are converted here, in blocks:
// npyio takes the end of a truncated file for zeros, and allocates whatever a
// header asks for.
package npy

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	npyio "codeberg.org/sbinet/npyio/npy"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// ErrTruncated says that a file is shorter than it claims to be.
var ErrTruncated = errors.New("the file ends early; copy or download it again")

// Array is an array whose header has been read. Its elements can be read once.
type Array struct {
	Shape []int
	// ByColumns says that the first index varies fastest, as in Fortran.
	ByColumns bool

	r            io.Reader
	dtype        string // such as <f8
	width, count int    // bytes in an element, and elements
	order        binary.ByteOrder
}

// Open reads the header of an array from r, which holds size bytes.
func Open(r io.Reader, size int64) (*Array, error) {
	buffered := bufio.NewReader(r)
	header, err := readHeader(buffered)
	if err != nil {
		return nil, err
	}
	a := &Array{Shape: header.Descr.Shape, ByColumns: header.Descr.Fortran, r: buffered, dtype: strings.Trim(header.Descr.Type, `'"`), order: binary.LittleEndian}
	if len(a.dtype) > 2 {
		a.width, _ = strconv.Atoi(a.dtype[2:])
	}
	if a.width <= 0 || a.width > math.MaxInt32 {
		return nil, a.typeError("plain numbers")
	}
	if a.dtype[0] == '>' {
		a.order = binary.BigEndian
	}
	if a.dtype[1] == 'U' {
		a.width *= 4
	}
	count := 1.0
	for _, n := range a.Shape {
		if count *= float64(n); n < 0 {
			return nil, errHeader
		}
	}
	if !(count*float64(a.width) <= float64(size)) {
		return nil, fmt.Errorf("its header states a size of %v, but %w", a.Shape, ErrTruncated)
	}
	a.count = int(count)
	return a, nil
}

var errHeader = errors.New("the header of the NumPy array is damaged")

func readHeader(r *bufio.Reader) (_ npyio.Header, err error) {
	start, err := r.Peek(12)
	if err != nil {
		return npyio.Header{}, early(err)
	}
	const longest = 1 << 16 // from version 2 on, the length has four bytes
	if start[6] > 1 && binary.LittleEndian.Uint32(start[8:]) > longest {
		return npyio.Header{}, errHeader
	}
	defer func() {
		if recover() != nil { // npyio panics on a header that is cut short
			err = errHeader
		}
	}()
	reader, err := npyio.NewReader(r)
	if err != nil {
		return npyio.Header{}, errHeader
	}
	return reader.Header, nil
}

func early(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrTruncated
	}
	return err
}

func (a *Array) typeError(wanted string) error {
	return fmt.Errorf("the array's dtype is %.60s, but must be %s; convert it in NumPy with astype", a.dtype, wanted)
}

// Number is a type that elements are read as, or written from.
type Number interface {
	float64 | float32 | int | int32
}

// Numbers reads the elements, whatever kind of real number they are stored as.
func Numbers[T Number](ctx context.Context, a *Array) ([]T, error) {
	decode := decoder[T](a.dtype[1:], a.order)
	if decode == nil {
		return nil, a.typeError("real numbers")
	}
	if err := memory.Check(8*float64(a.count), fmt.Sprintf("an array of %d numbers", a.count)); err != nil {
		return nil, err
	}
	const block = 1 << 14
	values, raw := memory.Make[T](a.count), make([]byte, min(block, a.count)*a.width)
	asStored := a.dtype == dtypeOf[T]()
	for part := range slices.Chunk(values, block) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if asStored {
			if _, err := io.ReadFull(a.r, bytesOf(part)); err != nil {
				return nil, early(err)
			}
			continue
		}
		if _, err := io.ReadFull(a.r, raw[:len(part)*a.width]); err != nil {
			return nil, early(err)
		}
		for i := range part {
			part[i] = decode(raw[i*a.width:])
		}
	}
	return values, a.finish()
}

func decoder[T Number](kind string, order binary.ByteOrder) func([]byte) T {
	return map[string]func([]byte) T{
		"f8": func(b []byte) T { return T(math.Float64frombits(order.Uint64(b))) },
		"f4": func(b []byte) T { return T(math.Float32frombits(order.Uint32(b))) },
		"f2": func(b []byte) T { return T(FromHalf(order.Uint16(b))) },
		"i8": func(b []byte) T { return T(int64(order.Uint64(b))) },
		"i4": func(b []byte) T { return T(int32(order.Uint32(b))) },
		"i2": func(b []byte) T { return T(int16(order.Uint16(b))) },
		"i1": func(b []byte) T { return T(int8(b[0])) },
		"u8": func(b []byte) T { return T(order.Uint64(b)) },
		"u4": func(b []byte) T { return T(order.Uint32(b)) },
		"u2": func(b []byte) T { return T(order.Uint16(b)) },
		"u1": func(b []byte) T { return T(b[0]) },
		"b1": func(b []byte) T { return T(min(b[0], 1)) },
	}[kind]
}

// FromHalf converts a float16, in which embeddings are often kept.
func FromHalf(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

// Text reads an array that is one string.
func (a *Array) Text() (string, error) {
	if a.count != 1 || a.dtype[1] != 'U' && a.dtype[1] != 'S' {
		return "", a.typeError("one string")
	}
	if err := memory.Check(3*float64(a.width), "the array's text"); err != nil {
		return "", err
	}
	raw := make([]byte, a.width)
	if _, err := io.ReadFull(a.r, raw); err != nil {
		return "", early(err)
	}
	text := raw
	if a.dtype[1] == 'U' {
		text = nil
		for character := range slices.Chunk(raw, 4) {
			text = utf8.AppendRune(text, rune(a.order.Uint32(character)))
		}
	}
	return strings.TrimRight(string(text), "\x00"), a.finish()
}

// finish reaches the end, which is what makes an archive verify its checksum.
func (a *Array) finish() error {
	_, err := io.ReadFull(a.r, make([]byte, 1))
	switch {
	case err == nil:
		return fmt.Errorf("the file holds more than the array of size %v that its header states; save one array in a file", a.Shape)
	case errors.Is(err, io.EOF):
		return nil
	}
	return early(err)
}
