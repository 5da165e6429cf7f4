package datasets

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/npy"
)

// ReadMatrix reads a matrix from NumPy's .npy or .npz, from SciPy's sparse .npz,
// or from a Matrix Market file, gzipped or not. It tells them apart by content.
// The result is a *sparse.Matrix if the file is sparse, and otherwise a *mat.Dense.
//
// An array of one dimension becomes a column. If an .npz file holds several
// arrays, give the name of one.
func ReadMatrix(path string, array ...string) (mat.Matrix, error) {
	return ReadMatrixContext(context.Background(), path, array...)
}

// ReadMatrixContext is [ReadMatrix] under a context.
func ReadMatrixContext(ctx context.Context, path string, array ...string) (_ mat.Matrix, err error) {
	defer intake.Named("datasets", &err)
	if ctx == nil {
		return nil, intake.ErrNilContext
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	defer intake.Named(path, &err)
	X, err := decodeMatrix(ctx, io.NewSectionReader(f, 0, info.Size()), array)
	if err != nil {
		return nil, err // not X, which may be a nil pointer
	}
	return X, nil
}

func decodeMatrix(ctx context.Context, file *io.SectionReader, array []string) (mat.Matrix, error) {
	r := bufio.NewReaderSize(file, 1<<16)
	magic, _ := r.Peek(len(npy.Magic))
	switch start := string(magic); {
	case strings.HasPrefix(start, npy.ArchiveMagic):
		return readArchive(ctx, file, array)
	case len(array) > 0:
		return nil, errors.New("only an .npz file has arrays with names; give just the path")
	case start == npy.Magic:
		a, err := npy.Open(r, file.Size())
		if err != nil {
			return nil, err
		}
		return readArray(ctx, a)
	}
	text, err := gunzipped(r)
	if err != nil {
		return nil, err
	}
	return readMarket(ctx, text)
}

// gunzipped returns what r holds, which may be gzipped.
func gunzipped(r *bufio.Reader) (io.Reader, error) {
	if magic, _ := r.Peek(2); string(magic) == "\x1f\x8b" {
		return gzip.NewReader(r)
	}
	return r, nil
}

// WriteMatrix writes the numbers of X, without its names, in the format that the
// path ends with: .npy, .npz, .mtx or .mtx.gz. The last three keep a sparse matrix
// sparse, for scipy.sparse.load_npz and scipy.io.mmread. Every digit is kept, and
// the old file stays untouched until the new one is complete.
func WriteMatrix(path string, X mat.Matrix) error {
	return WriteMatrixContext(context.Background(), path, X)
}

// WriteMatrixContext is [WriteMatrix] under a context.
func WriteMatrixContext(ctx context.Context, path string, X mat.Matrix) (err error) {
	defer intake.Named("datasets", &err)
	var rows linalg.Samples
	var write func(io.Writer, linalg.Samples) error
	switch name := strings.ToLower(path); {
	case strings.HasSuffix(name, ".npy"):
		write = func(w io.Writer, rows linalg.Samples) error { return npy.WriteMatrix(w, rows.Dense) }
		if intake.IsSparse(X) {
			return fmt.Errorf("%s: an .npy file would store every zero of the sparse matrix; end the name with .npz or .mtx, or pass mat.DenseCopyOf(X)", path)
		}
	case strings.HasSuffix(name, ".npz"):
		write = writeArchive
	case strings.HasSuffix(name, ".mtx"):
		write = writeMarket
	case strings.HasSuffix(name, ".mtx.gz"):
		write = writeGzippedMarket
	default:
		return fmt.Errorf("%s must end with .npy, .npz, .mtx or .mtx.gz; for CSV or xlsx, use frame.FromMatrix(X) and its Write", path)
	}
	if rows, _, err = intake.ReadSamples(ctx, X, 1); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return write(stoppable{ctx, w}, rows) })
}

// stoppable is a writer that fails once its context is cancelled.
type stoppable struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppable) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.w.Write(p)
}
