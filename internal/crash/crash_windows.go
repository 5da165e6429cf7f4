package crash

import (
	"os"

	"golang.org/x/sys/windows"
)

// redirect leaves os.Stderr its handle, while the runtime asks for one at each write.
func redirect(file *os.File) error {
	return windows.SetStdHandle(windows.STD_ERROR_HANDLE, windows.Handle(file.Fd()))
}

// InUse reports whether the process that captures to a file is still alive.
func InUse(path string) bool { return os.Rename(path, path) != nil } // an open file cannot be renamed
