package memory

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// hierarchy names the files of one version of Linux's control groups.
type hierarchy struct {
	mount, usage string
	limits       []string
	// reclaimable are the lines of memory.stat that Linux frees before it kills.
	reclaimable []string
}

var (
	version1 = hierarchy{"sys/fs/cgroup/memory", "memory.usage_in_bytes",
		[]string{"memory.limit_in_bytes"}, []string{"total_active_file", "total_inactive_file"}}
	// Past memory.high a process is not killed, but slowed almost to a stop.
	version2 = hierarchy{"sys/fs/cgroup", "memory.current",
		[]string{"memory.max", "memory.high"}, []string{"active_file", "inactive_file", "slab_reclaimable"}}
)

// group is a control group that limits memory.
type group struct {
	hierarchy
	dir   string
	limit uint64
}

var ownGroups = sync.OnceValue(func() []group { return limitingGroups(os.DirFS("/")) })

// limitingGroups looks at this process's group and those above it.
func limitingGroups(root fs.FS) (groups []group) {
	const none = 1 << 62                             // version 1 has a huge number where version 2 has "max"
	text, _ := fs.ReadFile(root, "proc/self/cgroup") // without the file there is no group
	for line := range strings.Lines(string(text)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 {
			continue
		}
		h := version2
		if slices.Contains(strings.Split(fields[1], ","), "memory") {
			h = version1
		} else if fields[1] != "" {
			continue
		}
		for name := path.Join("/", fields[2]); ; name = path.Dir(name) {
			g := group{h, path.Join(h.mount, name), none}
			for _, file := range h.limits {
				if bytes, err := readNumber(root, path.Join(g.dir, file)); err == nil {
					g.limit = min(g.limit, bytes)
				}
			}
			if g.limit < none {
				groups = append(groups, g)
			}
			if name == "/" {
				break
			}
		}
	}
	return groups
}

var lastShare struct {
	sync.Mutex
	bytes uint64
	at    time.Time
}

// containerShare is what this process's groups leave for it. Loops ask often,
// so an answer serves for a moment.
func containerShare() uint64 {
	lastShare.Lock()
	defer lastShare.Unlock()
	if time.Since(lastShare.at) > 50*time.Millisecond {
		lastShare.bytes, lastShare.at = share(os.DirFS("/"), ownGroups()), time.Now()
	}
	return lastShare.bytes
}

func share(root fs.FS, groups []group) uint64 {
	least := uint64(unlimited)
	for _, g := range groups {
		used, _ := readNumber(root, path.Join(g.dir, g.usage)) // if it is hidden, the limit alone counts
		reclaimable := sumLines(root, path.Join(g.dir, "memory.stat"), g.reclaimable...)
		own := 1024 * sumLines(root, "proc/self/status", "RssAnon:")
		others := used - min(used, reclaimable+own)
		least = min(least, g.limit-min(g.limit, others))
	}
	return least
}

func readNumber(root fs.FS, file string) (uint64, error) {
	text, err := fs.ReadFile(root, file)
	if err != nil {
		return 0, err
	}
	return strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64)
}

// sumLines adds up the numbers that follow some names, a line each.
func sumLines(root fs.FS, file string, names ...string) (sum uint64) {
	text, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) > 1 && slices.Contains(names, fields[0]) {
			n, _ := strconv.ParseUint(fields[1], 10, 64)
			sum += n
		}
	}
	return sum
}
