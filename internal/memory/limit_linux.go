package memory

import "golang.org/x/sys/unix"

func systemLimit() uint64 {
	least := uint64(unlimited)
	for _, g := range ownGroups() {
		least = min(least, g.limit)
	}
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		least = min(least, uint64(info.Totalram)*uint64(info.Unit)) //nolint:unconvert // 32 bits wide on some processors
	}
	var space unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &space) == nil && space.Cur != unix.RLIM_INFINITY {
		// Under ulimit -v, the runtime's reservations count too, and so do the holes in the heap.
		const reserved = 3 << 29
		least = min(least, max(space.Cur/2, reserved)-reserved/2)
	}
	return least
}
