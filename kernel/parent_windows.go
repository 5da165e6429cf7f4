package kernel

import "syscall"

// parentGone is given a handle to the process, which is what Jupyter puts in
// JPY_PARENT_PID on Windows.
func parentGone(handle int) bool {
	event, err := syscall.WaitForSingleObject(syscall.Handle(handle), 0)
	return err == nil && event == syscall.WAIT_OBJECT_0
}
