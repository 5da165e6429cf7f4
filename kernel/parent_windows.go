package kernel

import "golang.org/x/sys/windows"

// watchParent returns a test of whether the process has ended. On Windows,
// Jupyter names it by a handle. If a launcher in between has not passed that on,
// the number may belong to something else, and is ignored.
func watchParent(number int) (gone func() bool) {
	handle := windows.Handle(number)
	if _, err := windows.GetProcessId(handle); err != nil {
		return func() bool { return false }
	}
	return func() bool {
		event, err := windows.WaitForSingleObject(handle, 0)
		return err == nil && event == windows.WAIT_OBJECT_0
	}
}
