// Package modelfile saves fitted models, and loads them. A file is an .npz
// archive with an array for each field; docs/saving.md describes it.
//
// A model lists its fields once, in a method that serves for both directions.
// Files of an earlier version must always load: a new field is Optional, and any
// other change needs a new version.
package modelfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/npy"
)

const (
	format  = "eigenbook model"
	version = 1
)

// A kind is a type of model.
type kind struct {
	name   string
	model  reflect.Type // the struct
	fields func(model any, f *File)
}

// kinds changes only while packages are initialised.
var kinds []kind

// Register makes a type of model known under a name such as "dimred.PCA", which
// starts with its package. Call it from init.
func Register[Model any](name string, fields func(*Model, *File)) {
	kinds = append(kinds, kind{name, reflect.TypeFor[Model](), func(model any, f *File) { fields(model.(*Model), f) }})
}

// Save replaces the file at path with a model of a registered type. If it
// fails, the old file is untouched.
func Save[Model any](path string, model *Model) error {
	if model == nil {
		return intake.ErrNotFitted
	}
	k := kinds[slices.IndexFunc(kinds, func(k kind) bool { return k.model == reflect.TypeFor[Model]() })]
	return atomicfile.Write(path, func(w io.Writer) error {
		f := &File{state: &state{ctx: context.Background(), writer: npy.NewArchiveWriter(w), sizes: map[string]int{}}}
		f.header(format, version, k.name)
		if k.fields(model, f); f.err != nil {
			return fmt.Errorf("the model is empty or has been changed, as %w; fit it again", f.err)
		}
		return f.writer.Close()
	})
}

func (f *File) header(format string, version int, kind string) (string, int, string) {
	f.Text("format", &format)
	f.Int("version", &version)
	f.Text("kind", &kind)
	return format, version, kind
}

// Load reads the model at path, which must be a Model: a pointer to a registered
// type, or an interface that it implements.
func Load[Model any](ctx context.Context, path string) (model Model, err error) {
	if ctx == nil {
		return model, intake.ErrNilContext
	}
	file, err := os.Open(path)
	if err != nil {
		return model, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return model, err
	}
	if model, err = Decode[Model](ctx, file, info.Size()); err != nil {
		return model, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

var errForeign = errors.New("it is not a model that Save wrote; datasets.ReadMatrix reads NumPy's arrays, and frame.Read tables")

// Decode is Load from r, which holds size bytes.
func Decode[Model any](ctx context.Context, r io.ReaderAt, size int64) (model Model, err error) {
	archive, err := openArchive(r, size)
	if err != nil {
		return model, err
	}
	f := &File{state: &state{ctx: ctx, archive: archive, sizes: map[string]int{}}}
	k, err := f.readKind()
	if err != nil {
		return model, err
	}
	loaded, ok := reflect.New(k.model).Interface().(Model)
	if !ok {
		return model, fmt.Errorf("it holds a %s, which %s opens", k.name, opener(k.name))
	}
	if k.fields(loaded, f); f.err != nil {
		return model, f.failure()
	}
	return loaded, nil
}

func openArchive(r io.ReaderAt, size int64) (*npy.Archive, error) {
	magic := make([]byte, len(npy.ArchiveMagic))
	if _, err := r.ReadAt(magic, 0); err != nil || string(magic) != npy.ArchiveMagic {
		return nil, errForeign
	}
	archive, err := npy.OpenArchive(r, size)
	if err != nil {
		return nil, err
	}
	if !archive.Has("format") || !archive.Has("version") || !archive.Has("kind") {
		return nil, errForeign
	}
	// Save does not compress, so only a file that was packed again comes near this.
	if limit := max(64e6, 8*float64(size)); archive.Unpacked > limit {
		return nil, fmt.Errorf("it unpacks to %s, over the limit of %s for a file of its size; use the file as Save wrote it", memory.Format(archive.Unpacked), memory.Format(limit))
	}
	return archive, memory.Check(archive.Unpacked, "the model")
}

func (f *File) readKind() (kind, error) {
	stated, statedVersion, name := f.header("", 0, "")
	switch {
	case f.err != nil:
		return kind{}, f.failure()
	case stated != format || statedVersion < 1:
		return kind{}, errForeign
	case statedVersion > version:
		return kind{}, fmt.Errorf("it has version %d of the format, which is newer than this eigenbook's %d; upgrade eigenbook", statedVersion, version)
	}
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == name })
	if i < 0 {
		return kind{}, fmt.Errorf("it holds a %.40q, which this program does not know; import that model's package, or upgrade eigenbook", name)
	}
	return kinds[i], nil
}

func (f *File) failure() error {
	if err := f.ctx.Err(); err != nil {
		return err
	}
	return fmt.Errorf("the model is damaged: %w", f.err)
}

func opener(kind string) string {
	if kind == "dimred.Stream" {
		return "dimred.LoadStream"
	}
	pkg, _, _ := strings.Cut(kind, ".")
	return pkg + ".Load"
}
