package memory

import (
	"testing"
	"testing/fstest"
)

func TestContainerShare(t *testing.T) {
	for name, test := range map[string]struct {
		files map[string]string
		want  uint64
	}{
		"no groups": {nil, unlimited},
		"version 2, limited by a parent": {map[string]string{
			"proc/self/cgroup":             "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max": "max\n",
			"sys/fs/cgroup/a/memory.max":   "1000\n",
			"sys/fs/cgroup/memory.max":     "2000\n",
		}, 1000},
		"version 1, the group mounted as the root": {map[string]string{
			"proc/self/cgroup":                           "3:cpu,cpuacct:/docker/x\n2:memory:/docker/x\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "4096\n",
		}, 4096},
		"version 1, with no limit": {map[string]string{
			"proc/self/cgroup":                           "2:memory:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, unlimited},
		"memory.high below memory.max": {map[string]string{
			"proc/self/cgroup":          "0::/\n",
			"sys/fs/cgroup/memory.max":  "2000\n",
			"sys/fs/cgroup/memory.high": "1500\n",
		}, 1500},
		"others count, but neither caches nor this process": {map[string]string{
			"proc/self/cgroup":             "0::/\n",
			"proc/self/status":             "VmRSS:\t 9 kB\nRssAnon:\t 2 kB\n",
			"sys/fs/cgroup/memory.max":     "10000\n",
			"sys/fs/cgroup/memory.current": "9048\n",
			"sys/fs/cgroup/memory.stat":    "anon 5048\nfile 3900\nshmem 900\nactive_file 1000\ninactive_file 2000\nslab_reclaimable 100\n",
		}, 10000 - 3000 - 900},
		"version 1, a parent that others have filled": {map[string]string{
			"proc/self/cgroup": "2:memory:/a\n",
			"sys/fs/cgroup/memory/a/memory.limit_in_bytes": "4000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes":   "9000\n",
			"sys/fs/cgroup/memory/memory.usage_in_bytes":   "8500\n",
			"sys/fs/cgroup/memory/memory.stat":             "inactive_file 7\ntotal_inactive_file 500\n",
		}, 1000},
	} {
		root := fstest.MapFS{}
		for path, text := range test.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := share(root, limitingGroups(root)); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
