package datasets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/npy"
	"github.com/eigenbook/eigenbook/stdlib/sparse"
)

func readArray(ctx context.Context, a *npy.Array) (mat.Matrix, error) {
	if len(a.Shape) == 0 || len(a.Shape) > 2 || slices.Contains(a.Shape, 0) {
		return nil, fmt.Errorf("the array's shape is %v, but a matrix has one or two dimensions and is not empty; for pictures, save a.reshape(len(a), -1)", a.Shape)
	}
	values, err := npy.Numbers[float64](ctx, a)
	if err != nil {
		return nil, err
	}
	rows := a.Shape[0]
	if a.ByColumns {
		return fromColumns(rows, values)
	}
	return mat.NewDense(rows, len(values)/rows, values), nil
}

// fromColumns returns the matrix whose columns follow each other in values.
func fromColumns(rows int, values []float64) (*mat.Dense, error) {
	if err := memory.Check(8*float64(len(values)), "putting the matrix in rows"); err != nil {
		return nil, err
	}
	return linalg.ToMat(linalg.Clone(linalg.Wrap(len(values)/rows, rows, values).T())), nil
}

func readArchive(ctx context.Context, file *io.SectionReader, chosen []string) (mat.Matrix, error) {
	archive, err := npy.OpenArchive(file, file.Size())
	if err != nil {
		return nil, err
	}
	if len(chosen) == 0 {
		if archive.Has("format") && archive.Has("shape") {
			return readSciPy(ctx, archive)
		}
		chosen = archive.Names
	}
	if len(archive.Names) == 0 {
		return nil, errors.New("the archive holds no NumPy array; frame.Read reads xlsx files")
	}
	if len(chosen) != 1 || !archive.Has(chosen[0]) {
		const listed = 30
		return nil, fmt.Errorf("its arrays are %.60q; give the name of one after the path", archive.Names[:min(len(archive.Names), listed)])
	}
	a, err := archive.Open(chosen[0])
	if err != nil {
		return nil, err
	}
	return readArray(ctx, a)
}

var errIndices = errors.New("the indices of the sparse matrix do not fit together; the file is damaged")

// readSciPy reads what scipy.sparse.save_npz wrote.
func readSciPy(ctx context.Context, archive *npy.Archive) (mat.Matrix, error) {
	if err := memory.Check(3*archive.Unpacked, "reading the sparse matrix"); err != nil {
		return nil, err
	}
	format, err := archive.Text("format")
	if err != nil {
		return nil, err
	}
	names, known := map[string][2]string{"csr": {"indptr", "indices"}, "csc": {"indptr", "indices"}, "coo": {"row", "col"}}[format]
	if !known {
		return nil, fmt.Errorf("SciPy's format %.20q is not read; save X.tocsr()", format)
	}
	var lists [3][]int
	for at, name := range []string{"shape", names[0], names[1]} {
		if lists[at], _, err = npy.Read[int](ctx, archive, name); err != nil {
			return nil, err
		}
	}
	values, _, err := npy.Read[float64](ctx, archive, "data")
	if err != nil {
		return nil, err
	}
	shape, outer, inner := lists[0], lists[1], lists[2]
	switch {
	case len(shape) != 2:
		return nil, fmt.Errorf("the sparse array has %d dimensions, but a matrix has two", len(shape))
	case format == "coo":
		return sparse.New(shape[0], shape[1], outer, inner, values)
	}
	lines := shape[0]
	if format == "csc" {
		lines = shape[1]
	}
	if lines < 1 || len(outer)-1 != lines || outer[0] != 0 || !slices.IsSorted(outer) || outer[lines] > min(len(inner), len(values)) {
		return nil, errIndices
	}
	return sparse.Build(shape[0], shape[1], func(add func(i, j int, v float64)) {
		for line := range lines {
			for e := outer[line]; e < outer[line+1]; e++ {
				if format == "csc" {
					add(inner[e], line, values[e])
				} else {
					add(line, inner[e], values[e])
				}
			}
		}
	})
}

// writeArchive writes as scipy.sparse.save_npz does, or for dense rows as np.savez.
func writeArchive(w io.Writer, rows linalg.Samples) error {
	archive := npy.NewArchiveWriter(w)
	if s := rows.Sparse; s != nil {
		archive.Add("format", func(w io.Writer) error { return npy.WriteText(w, "csr") })
		archive.Add("shape", func(w io.Writer) error { return npy.WriteList(w, []int{rows.Rows, rows.Cols}) })
		archive.Add("indptr", func(w io.Writer) error { return npy.WriteList(w, s.Start) })
		archive.Add("indices", func(w io.Writer) error { return npy.WriteList(w, s.Index) })
		archive.Add("data", func(w io.Writer) error { return npy.WriteList(w, s.Value) })
	} else {
		archive.Add("arr_0", func(w io.Writer) error { return npy.WriteMatrix(w, rows.Dense) })
	}
	return archive.Close()
}
