package datasets

import (
	"bytes"
	"context"
	"io"

	"gonum.org/v1/gonum/mat"
)

// DecodeMatrix is ReadMatrix of a file's contents.
func DecodeMatrix(data []byte, array ...string) (mat.Matrix, error) {
	return decodeMatrix(context.Background(), io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), array)
}
