package datasets

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/npy"
	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

const (
	maxIDXValues  = 1 << 30
	maxIDXColumns = 1 << 22
	maxIDXClass   = 1<<16 - 1
)

// ReadIDX reads a file of pictures and a file of their classes in the IDX
// format of MNIST and Fashion-MNIST, gzipped or not. labels may be "". Each
// picture becomes a row with its values as stored, usually 0 to 255;
// s.X.Scale(1.0/255, s.X) brings those to between 0 and 1.
//
// A file may hold up to 2³⁰ values, 2²² of them in a row.
func ReadIDX(images, labels string) (*Set, error) {
	return ReadIDXContext(context.Background(), images, labels)
}

// ReadIDXContext is ReadIDX with a context that can stop it.
func ReadIDXContext(ctx context.Context, images, labels string) (*Set, error) {
	shape, values, err := readIDXFile(ctx, images)
	if err != nil {
		return nil, err
	}
	rows, cols := shape[0], len(values)/shape[0]
	s := &Set{Name: filepath.Base(images), X: labeled.Wrap(mat.NewDense(rows, cols, values), nil, numbered("p", 0, cols))}
	if len(shape) == 3 {
		s.ImageHeight, s.ImageWidth = shape[1], shape[2]
	}
	if labels == "" {
		return s, nil
	}

	shape, values, err = readIDXFile(ctx, labels)
	if err != nil {
		return nil, err
	}
	if len(values) != shape[0] {
		return nil, fmt.Errorf("datasets: %s holds pictures, not labels; give the pictures first and the labels second", labels)
	}
	if len(values) != rows {
		return nil, fmt.Errorf("datasets: %s has %d labels but %s has %d rows; the files are not a pair", labels, len(values), images, rows)
	}
	s.Y = make([]int, rows)
	last := 0
	for i, v := range values {
		if v != math.Trunc(v) || v < 0 || v > maxIDXClass {
			return nil, fmt.Errorf("datasets: %s: label %d is %v; classes are whole numbers from 0 to %d", labels, i, v, maxIDXClass)
		}
		s.Y[i] = int(v)
		last = max(last, s.Y[i])
	}
	s.ClassNames = numbered("", 0, last+1)
	return s, nil
}

func readIDXFile(ctx context.Context, path string) (shape []int, values []float64, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, fmt.Errorf("datasets: %w", err)
	}
	defer func() { _ = f.Close() }()
	shape, values, err = decodeIDX(ctx, f)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = npy.ErrTruncated
	}
	if err != nil {
		return nil, nil, fmt.Errorf("datasets: %s: %w", path, err)
	}
	return shape, values, nil
}

type idxType struct {
	size   int
	decode func([]byte) float64
}

// idxTypes is indexed by a file's third byte.
var idxTypes = map[byte]idxType{
	0x08: {1, func(b []byte) float64 { return float64(b[0]) }},
	0x09: {1, func(b []byte) float64 { return float64(int8(b[0])) }},
	0x0B: {2, func(b []byte) float64 { return float64(int16(binary.BigEndian.Uint16(b))) }},
	0x0C: {4, func(b []byte) float64 { return float64(int32(binary.BigEndian.Uint32(b))) }},
	0x0D: {4, func(b []byte) float64 { return float64(math.Float32frombits(binary.BigEndian.Uint32(b))) }},
	0x0E: {8, func(b []byte) float64 { return math.Float64frombits(binary.BigEndian.Uint64(b)) }},
}

func decodeIDX(ctx context.Context, file io.Reader) (shape []int, values []float64, err error) {
	r, err := gunzipped(bufio.NewReader(file))
	if err != nil {
		return nil, nil, err
	}
	kind, shape, total, err := readIDXHeader(r)
	if err != nil {
		return nil, nil, err
	}
	if err := memory.Check(float64(total)*float64(8+kind.size), fmt.Sprintf("reading %d values", total)); err != nil {
		return nil, nil, err
	}

	// The header may lie, so the matrix is made only once its bytes have arrived.
	const blockValues = 1 << 20
	var blocks [][]byte
	for done := 0; done < total; done += blockValues {
		if err := progress.Report(ctx, "reading", done, total); err != nil {
			return nil, nil, err
		}
		block := make([]byte, min(blockValues, total-done)*kind.size)
		if _, err := io.ReadFull(r, block); err != nil {
			return nil, nil, err
		}
		blocks = append(blocks, block)
	}
	// Reaching the end is also what makes gzip verify its checksum.
	if _, err := io.ReadFull(r, make([]byte, 1)); err == nil {
		return nil, nil, fmt.Errorf("the file holds more than the %d values its header states; it is damaged", total)
	} else if !errors.Is(err, io.EOF) {
		return nil, nil, err
	}

	values = make([]float64, 0, total)
	for _, block := range blocks {
		for i := 0; i < len(block); i += kind.size {
			values = append(values, kind.decode(block[i:]))
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
	}
	return shape, values, progress.Report(ctx, "reading", total, total)
}

func readIDXHeader(r io.Reader) (kind idxType, shape []int, total int, err error) {
	var magic [4]byte
	if _, err := io.ReadFull(r, magic[:]); err != nil {
		return kind, nil, 0, err
	}
	kind, known := idxTypes[magic[2]]
	if magic[0] != 0 || magic[1] != 0 || !known || magic[3] == 0 {
		return kind, nil, 0, errors.New("not an IDX file; frame.Read reads CSV and xlsx files")
	}
	sizes := make([]uint32, magic[3])
	if err := binary.Read(r, binary.BigEndian, sizes); err != nil {
		return kind, nil, 0, err
	}
	product := 1.0
	for _, size := range sizes {
		if size == 0 {
			return kind, nil, 0, errors.New("the file holds no values")
		}
		product *= float64(size)
		shape = append(shape, int(size))
	}
	if product > maxIDXValues || product/float64(sizes[0]) > maxIDXColumns {
		return kind, nil, 0, fmt.Errorf("its header states a size of %v, over the limit of %d values, %d of them in a row", sizes, maxIDXValues, maxIDXColumns)
	}
	return kind, shape, int(product), nil
}
