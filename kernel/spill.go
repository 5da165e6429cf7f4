package kernel

import (
	"os"
	"path/filepath"
	"time"
)

const (
	spillBytes = 64 << 20
	spillsKept = 10
)

// spill is the file for the output that a cell does not show. The zero value has none yet.
type spill struct {
	*os.File
	size int
	cut  bool
}

// open makes the file if there is none, in place of the oldest.
func (s *spill) open() error {
	if s.File != nil {
		return nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	folder := filepath.Join(cache, "eigenbook", "output")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	older, _ := os.ReadDir(folder) // sorted by name, and so by age
	for _, entry := range older[:max(0, len(older)+1-spillsKept)] {
		os.Remove(filepath.Join(folder, entry.Name()))
	}
	s.File, err = os.CreateTemp(folder, time.Now().UTC().Format("20060102-150405")+"-*.txt")
	return err
}

func (s *spill) write(text []byte) {
	if s.File != nil && !s.cut {
		n, _ := s.Write(text[:min(len(text), spillBytes-s.size)]) // a full disk cuts it short too
		s.size, s.cut = s.size+n, n < len(text)
	}
}

// close reports whether anything did not fit.
func (s *spill) close() (cut bool) {
	if s.File != nil {
		s.Close()
	}
	return s.cut
}
