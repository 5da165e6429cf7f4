package toolchain

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	cacheBytes = 512 << 20
	// abandoned is the age at which a build's folder must be a dead kernel's.
	abandoned = 24 * time.Hour
)

// cache is a folder of plugins named by key, which many kernels share with no
// lock: a file appears whole, by renaming, and is never changed afterwards.
type cache struct {
	dir   string
	limit int64
}

// prepare makes the folder private. That fails if it is another user's, whose
// files must not be loaded as code.
func (c cache) prepare() error {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(c.dir, 0o700)
}

func (c cache) path(key string) string { return filepath.Join(c.dir, key+".so") }

// lookup also marks the file as recently used.
func (c cache) lookup(key string) (path string, ok bool) {
	path = c.path(key)
	return path, os.Chtimes(path, time.Time{}, time.Now()) == nil && c.prepare() == nil
}

func (c cache) tempDir() (string, error) {
	if err := c.prepare(); err != nil {
		return "", err
	}
	return os.MkdirTemp(c.dir, "build-")
}

// add moves a file from a tempDir into the cache.
func (c cache) add(key, file string) (path string, err error) {
	// Loading a file that a power cut left short would crash every later kernel.
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return "", err
	}
	c.trim()
	return c.path(key), os.Rename(file, c.path(key))
}

// trim removes the least recently used plugins beyond the limit. A kernel that
// has loaded one is not disturbed. Failures wait for the next trim.
func (c cache) trim() {
	entries, _ := os.ReadDir(c.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil:
		case !info.IsDir():
			files = append(files, info)
		case time.Since(info.ModTime()) > abandoned:
			os.RemoveAll(filepath.Join(c.dir, info.Name()))
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		if total += file.Size(); total > c.limit {
			os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}
