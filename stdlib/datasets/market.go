package datasets

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/npy"
	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/stdlib/sparse"
)

// A marketReader reads a Matrix Market file: a banner, comments, a line of
// sizes, and then either a line for each entry or all values column by column.
type marketReader struct {
	lines  *bufio.Scanner
	line   int
	fields [][]byte // of the current line

	sparse, pattern bool
	// mirror is 1 if only the lower triangle of a symmetric matrix is stored, -1 if
	// that of a skew-symmetric one, and otherwise 0.
	mirror            float64
	rows, cols, count int
}

func readMarket(ctx context.Context, text io.Reader) (mat.Matrix, error) {
	r := &marketReader{lines: bufio.NewScanner(text)}
	const longestLine = 1 << 20
	r.lines.Buffer(make([]byte, 1<<16), longestLine)
	if err := r.readBanner(); err != nil {
		return nil, err
	}
	if err := r.readSizes(); err != nil {
		return nil, err
	}
	// The sizes may lie, so the lists grow only as entries arrive.
	var places [][2]int32
	var values []float64
	for r.next() {
		if len(values)%(1<<16) == 0 {
			if err := progress.Report(ctx, "reading", len(values), max(r.count, 1)); err != nil {
				return nil, err
			}
		}
		place, v, err := r.entry()
		if err == nil && len(values) == r.count {
			err = fmt.Errorf("there are more than the %d entries that the file states", r.count)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
		if values = append(values, v); r.sparse {
			places = append(places, place)
		}
	}
	if err := r.lines.Err(); err != nil {
		return nil, fmt.Errorf("after line %d: %w; the file is damaged", r.line, err)
	}
	if len(values) < r.count {
		return nil, fmt.Errorf("it has %d of its %d entries: %w", len(values), r.count, npy.ErrTruncated)
	}
	if err := progress.Report(ctx, "reading", 1, 1); err != nil {
		return nil, err
	}
	if r.sparse {
		return r.sparseMatrix(places, values)
	}
	return r.denseMatrix(values)
}

// next moves to the next line that is not blank or a comment.
func (r *marketReader) next() bool {
	for r.lines.Scan() {
		r.line++
		r.fields = slices.AppendSeq(r.fields[:0], bytes.FieldsSeq(r.lines.Bytes()))
		if len(r.fields) > 0 && r.fields[0][0] != '%' {
			return true
		}
	}
	return false
}

func (r *marketReader) readBanner() error {
	r.lines.Scan()
	r.line++
	words := strings.Fields(strings.ToLower(strings.TrimPrefix(r.lines.Text(), "\ufeff")))
	if len(words) == 0 || strings.TrimLeft(words[0], "%") != "matrixmarket" {
		return errors.New("not a .npy, .npz or Matrix Market file; frame.Read reads CSV and xlsx files")
	}
	if len(words) == 5 && words[1] == "matrix" {
		var knownLayout, knownField, knownSymmetry bool
		r.sparse, knownLayout = map[string]bool{"coordinate": true, "array": false}[words[2]]
		r.pattern, knownField = map[string]bool{"pattern": true, "real": false, "double": false, "integer": false, "unsigned-integer": false}[words[3]]
		r.mirror, knownSymmetry = map[string]float64{"general": 0, "symmetric": 1, "hermitian": 1, "skew-symmetric": -1}[words[4]]
		if knownLayout && knownField && knownSymmetry && (r.sparse || !r.pattern) {
			return nil
		}
	}
	return fmt.Errorf("the banner says %.80q, but only matrices of real numbers are read, as in \"matrix coordinate real general\"", strings.Join(words[1:], " "))
}

func (r *marketReader) readSizes() (err error) {
	sizes := []*int{&r.rows, &r.cols}
	if r.sparse {
		sizes = append(sizes, &r.count)
	}
	if !r.next() {
		return npy.ErrTruncated
	}
	for i, size := range sizes {
		if len(r.fields) == len(sizes) {
			*size, err = strconv.Atoi(string(r.fields[i]))
		}
		if len(r.fields) != len(sizes) || err != nil || *size < 0 {
			return fmt.Errorf("line %d must give the size as %d whole numbers", r.line, len(sizes))
		}
	}
	if min(r.rows, r.cols) < 1 || max(r.rows, r.cols) > math.MaxInt32 || r.mirror != 0 && r.rows != r.cols {
		return fmt.Errorf("the size is %d×%d; each must be from 1 to %d, and a symmetric matrix is square", r.rows, r.cols, math.MaxInt32)
	}
	// Growing lists, and then the matrix, take some times the room of the entries.
	need := 48 * float64(r.count)
	if !r.sparse {
		r.count, need = r.rows*r.cols, 20*float64(r.rows)*float64(r.cols)
		if r.mirror != 0 {
			r.count = r.rows * (r.rows + int(r.mirror)) / 2
		}
	}
	return memory.Check(need, fmt.Sprintf("reading %d entries", r.count))
}

// entry reads the current line. The place, which only a sparse file has, counts from 0.
func (r *marketReader) entry() (place [2]int32, v float64, err error) {
	indices, values := 0, 1
	if r.sparse {
		indices = 2
	}
	if r.pattern {
		values = 0
	}
	if len(r.fields) != indices+values {
		return place, 0, fmt.Errorf("there are %d numbers, but an entry has %d", len(r.fields), indices+values)
	}
	for axis, field := range r.fields[:indices] {
		size := [...]int{r.rows, r.cols}[axis]
		index, err := strconv.Atoi(string(field))
		if err != nil || index < 1 || index > size {
			return place, 0, fmt.Errorf("the index %.30q must be from 1 to %d", field, size)
		}
		place[axis] = int32(index - 1)
	}
	if r.pattern {
		return place, 1, nil
	}
	if v, err = strconv.ParseFloat(string(r.fields[indices]), 64); err != nil {
		err = fmt.Errorf("%.30q is not a number", r.fields[indices])
	}
	return place, v, err
}

func (r *marketReader) sparseMatrix(places [][2]int32, values []float64) (mat.Matrix, error) {
	return sparse.Build(r.rows, r.cols, func(add func(i, j int, v float64)) {
		for e, place := range places {
			i, j := int(place[0]), int(place[1])
			if add(i, j, values[e]); r.mirror != 0 && i != j {
				add(j, i, r.mirror*values[e])
			}
		}
	})
}

func (r *marketReader) denseMatrix(values []float64) (mat.Matrix, error) {
	if r.mirror == 0 {
		return fromColumns(r.rows, values)
	}
	m := mat.NewDense(r.rows, r.cols, nil)
	for j := range r.cols {
		for i := j; i < r.rows; i++ {
			if i > j || r.mirror > 0 { // a skew-symmetric diagonal is zero, and not stored
				m.Set(j, i, r.mirror*values[0])
				m.Set(i, j, values[0])
				values = values[1:]
			}
		}
	}
	return m, nil
}

func writeMarket(file io.Writer, rows linalg.Samples) (err error) {
	w := bufio.NewWriter(file)
	var line []byte
	write := func(v float64, place ...int) {
		if err != nil {
			return
		}
		line = line[:0]
		for _, index := range place {
			line = append(strconv.AppendInt(line, int64(index+1), 10), ' ')
		}
		line = append(strconv.AppendFloat(line, v, 'g', -1, 64), '\n')
		_, err = w.Write(line)
	}
	if rows.Sparse != nil {
		_, err = fmt.Fprintln(w, "%%MatrixMarket matrix coordinate real general\n"+fmt.Sprint(rows.Rows, rows.Cols, len(rows.Sparse.Value)))
		rows.Sparse.DoNonZero(func(i, j int, v float64) { write(v, i, j) })
	} else {
		_, err = fmt.Fprintln(w, "%%MatrixMarket matrix array real general\n"+fmt.Sprint(rows.Rows, rows.Cols))
		for n := 0; n < rows.Rows*rows.Cols && err == nil; n++ {
			write(rows.At(n%rows.Rows, n/rows.Rows))
		}
	}
	return w.Flush() // which repeats any earlier error
}

func writeGzippedMarket(file io.Writer, rows linalg.Samples) error {
	w := gzip.NewWriter(file)
	if err := writeMarket(w, rows); err != nil {
		return err
	}
	return w.Close()
}
