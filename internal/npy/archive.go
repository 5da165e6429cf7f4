package npy

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// ArchiveMagic starts every .npz file.
const ArchiveMagic = "PK"

// Archive is an .npz file that is being read.
type Archive struct {
	// Names are those of its arrays, in order.
	Names []string
	// Unpacked is the number of bytes that they claim to hold.
	Unpacked float64

	members map[string]*zip.File
}

// OpenArchive reads the list of arrays in r, which holds size bytes.
func OpenArchive(r io.ReaderAt, size int64) (*Archive, error) {
	z, err := zip.NewReader(r, size)
	if err != nil {
		return nil, errors.New("the file is damaged or ends early; copy or download it again")
	}
	a := &Archive{members: map[string]*zip.File{}}
	for _, member := range z.File {
		if name, ok := strings.CutSuffix(member.Name, ".npy"); ok {
			a.Names, a.members[name] = append(a.Names, name), member
			a.Unpacked += float64(member.UncompressedSize64)
		}
	}
	const bestDeflation = 1032
	if a.Unpacked > bestDeflation*float64(size) {
		return nil, fmt.Errorf("its arrays claim %s, more than the file can hold; it is damaged", memory.Format(a.Unpacked))
	}
	return a, nil
}

// Has says whether there is an array of that name.
func (a *Archive) Has(name string) bool { return a.members[name] != nil }

// Open reads the header of the named array.
func (a *Archive) Open(name string) (*Array, error) {
	member := a.members[name]
	if member == nil {
		return nil, fmt.Errorf("it has no array %q", name)
	}
	r, err := member.Open() // it holds only memory, so needs no Close
	if err != nil {
		return nil, err
	}
	return Open(r, int64(member.UncompressedSize64))
}

// Text reads the named array, which is one string.
func (a *Archive) Text(name string) (string, error) {
	array, err := a.Open(name)
	if err != nil {
		return "", err
	}
	return array.Text()
}

// Read returns the elements and the shape of the named array.
func Read[T Number](ctx context.Context, a *Archive, name string) (values []T, shape []int, err error) {
	array, err := a.Open(name)
	if err != nil {
		return nil, nil, err
	}
	if array.ByColumns && len(array.Shape) > 1 {
		return nil, nil, fmt.Errorf("the array %q is stored by columns", name)
	}
	values, err = Numbers[T](ctx, array)
	return values, array.Shape, err
}

// ArchiveWriter writes an .npz file. After an error it does nothing more, and
// Close returns that error.
type ArchiveWriter struct {
	zip *zip.Writer
	err error
}

// NewArchiveWriter starts an archive without compression, as np.savez does.
func NewArchiveWriter(w io.Writer) *ArchiveWriter { return &ArchiveWriter{zip: zip.NewWriter(w)} }

// Add stores the array that write writes.
func (a *ArchiveWriter) Add(name string, write func(io.Writer) error) {
	if a.err != nil {
		return
	}
	var w io.Writer
	if w, a.err = a.zip.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store}); a.err == nil {
		a.err = write(w)
	}
}

// Close finishes the archive.
func (a *ArchiveWriter) Close() error {
	if a.err != nil {
		return a.err
	}
	return a.zip.Close()
}
