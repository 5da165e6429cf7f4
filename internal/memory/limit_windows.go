package memory

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func systemLimit() uint64 { return min(machineMemory(), jobLimit()) }

func machineMemory() uint64 {
	// The layout of MEMORYSTATUSEX.
	var status struct {
		length, load uint32
		physical     uint64
		_            [6]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return unlimited
	}
	return status.physical
}

// jobLimit is the limit of the job object, which is how Windows confines a container.
func jobLimit() uint64 {
	least := uint64(unlimited)
	var job windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	if windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&job)), uint32(unsafe.Sizeof(job)), nil) != nil {
		return least
	}
	flags := job.BasicLimitInformation.LimitFlags
	if flags&windows.JOB_OBJECT_LIMIT_JOB_MEMORY != 0 {
		least = uint64(job.JobMemoryLimit)
	}
	if flags&windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY != 0 {
		least = min(least, uint64(job.ProcessMemoryLimit))
	}
	return least
}
