package toolchain

import (
	"errors"
	"runtime/debug"
	"strings"
)

// host is how the running program was built.
type host struct {
	version    string
	buildFlags []string // for the go command
	toolFlags  []string // for the compiler and the linker
	runtimes   []string // packages that the linker adds by itself
	env        []string
}

func describeHost(info *debug.BuildInfo) (host, error) {
	h := host{version: release(info.GoVersion), runtimes: []string{"runtime", "runtime/cgo", "math"}}
	for _, s := range info.Settings {
		switch s.Key {
		case "CGO_ENABLED":
			if s.Value != "1" {
				return host{}, errors.New("this copy of eigenbook was built without cgo; with a C compiler present, go install builds one that can load compiled code")
			}
		case "-race", "-msan", "-asan":
			h.buildFlags = append(h.buildFlags, s.Key)
			h.toolFlags = append(h.toolFlags, s.Key)
			h.runtimes = append(h.runtimes, "runtime/"+s.Key[1:])
		case "-trimpath", "-tags", "-gcflags", "-asmflags", "-pgo":
			h.buildFlags = append(h.buildFlags, s.Key+"="+s.Value)
		default:
			if strings.HasPrefix(s.Key, "GO") { // GOAMD64, GOEXPERIMENT and the like
				h.env = append(h.env, s.Key+"="+s.Value)
			}
		}
	}
	return h, nil
}

// release drops the experiments from a version such as "go1.26.1-X:simd".
func release(version string) string {
	version, _, _ = strings.Cut(version, "X:")
	return strings.TrimRight(version, " -")
}
