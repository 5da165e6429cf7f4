package memory

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func systemLimit() uint64 {
	least := cgroupLimit(os.DirFS("/"))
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

// cgroupLimit is the least limit on this process's control group and on the
// groups above it, in either version of the hierarchy.
func cgroupLimit(root fs.FS) uint64 {
	least := uint64(unlimited)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without the file there is no group
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 {
			continue
		}
		mount, file := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(fields[1], ","), "memory") {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			// A missing file, or the word "max", sets no limit.
			text, _ := fs.ReadFile(root, path.Join(mount, group, file))
			if bytes, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				least = min(least, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return least
}
