package process

import (
	"cmp"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// runFamily starts the program suspended, so that it is in a job before it has children.
func runFamily(cmd *exec.Cmd) error {
	job, err := newJob()
	if err != nil {
		return err
	}
	defer closeIfEmpty(job)
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	cmd.Cancel = func() error { return windows.TerminateJobObject(job, 1) }
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Process.WithHandle(func(process uintptr) { // It fails only after Wait.
		// If Windows refuses, the program still runs, and WaitDelay ends it after an interrupt.
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
		_, _, _ = resumeProcess.Call(process)
	})
	return cmd.Wait()
}

// newJob returns a job whose processes are killed when its handle is closed,
// which Windows does when this process ends.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return job, err
}

// closeIfEmpty lets what the program left in the background run until this process ends.
func closeIfEmpty(job windows.Handle) {
	// The layout of JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
	var counts struct {
		_               [4]int64
		_, _, active, _ uint32
	}
	err := windows.QueryInformationJobObject(job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&counts)), uint32(unsafe.Sizeof(counts)), nil)
	if err == nil && counts.active == 0 {
		_ = windows.CloseHandle(job)
	}
}
