// Package atomicfile replaces a file all at once, so that a failure half way
// through leaves the old contents in place.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// WriteFile replaces the file at path with data, as Write does.
func WriteFile(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces the file at path with whatever fill writes to its buffered
// writer. If fill or the disk fails, the old file is untouched. An existing
// file keeps its permissions, a read-only one is refused, and a symbolic link
// is written through. A device or pipe is written directly.
func Write(path string, fill func(io.Writer) error) error {
	err := write(path, fill)
	// The temporary file's name means nothing to the caller.
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) && filepath.Ext(pathErr.Path) == tempSuffix {
		return &fs.PathError{Op: "write", Path: path, Err: pathErr.Err}
	}
	return err
}

const tempSuffix = ".partial"

func write(path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(path, nil, fill)
	}
	if err != nil {
		return err
	}
	// Renaming asks only the folder's permission, so ask the file's too.
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() {
		return errors.Join(fillBuffered(f, fill), f.Close())
	}
	if err := f.Close(); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return replace(target, old, fill)
}

// replace renames a finished temporary file over path. old is nil for a new file.
func replace(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(path), "."+rand.Text()+tempSuffix)
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() {
		// Both fail harmlessly once the rename is done.
		_ = temp.Close()
		_ = os.Remove(name)
	}()
	if old != nil {
		// Undoes the umask. Some file systems have no permissions to set.
		_ = temp.Chmod(mode)
	}
	synced := &syncingFile{file: temp}
	if err := fillBuffered(synced, fill); err != nil {
		return err
	}
	if err := synced.finish(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	return os.Rename(name, path)
}

// A syncingFile sends a long file to the disk while the rest is being made.
type syncingFile struct {
	file    *os.File
	pending int        // bytes since the last Sync began
	syncing sync.Mutex // guards err
	err     error
}

func (s *syncingFile) Write(data []byte) (int, error) {
	if s.pending += len(data); s.pending > 4<<20 && s.syncing.TryLock() {
		s.pending = 0
		go s.syncAndUnlock()
	}
	return s.file.Write(data)
}

func (s *syncingFile) syncAndUnlock() {
	defer s.syncing.Unlock()
	s.err = cmp.Or(s.err, s.file.Sync())
}

// finish returns once all is on the disk.
func (s *syncingFile) finish() error {
	s.syncing.Lock()
	defer s.syncing.Unlock()
	return cmp.Or(s.err, s.file.Sync())
}

func fillBuffered(f io.Writer, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}
