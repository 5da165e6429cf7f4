// Package memory refuses work that cannot fit, before it starts: Go cannot
// recover from running out of memory, so the kernel would die with every
// variable in it.
package memory

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// Limit is the most bytes that this process can hope to use: the least of the
// machine's memory and its container's limit.
func Limit() uint64 { return limit() }

var limit = sync.OnceValue(systemLimit)

// Restrict lowers Limit. Call it before anything else can ask.
func Restrict(bytes uint64) {
	least := min(bytes, Limit())
	limit = func() uint64 { return least }
}

// Available is Limit, less what other processes hold of the container's memory.
func Available() uint64 { return min(Limit(), containerShare()) }

// PaceCollector keeps garbage from filling the available memory, which changes
// as the container's other processes come and go. It lasts as long as the process.
func PaceCollector() {
	debug.SetMemoryLimit(int64(min(Available()/10*8, 1<<62)))
	if containerShare() != unlimited {
		time.AfterFunc(time.Second, PaceCollector)
	}
}

// unlimited stands for a limit that the system does not tell.
const unlimited = math.MaxUint64

// InUse is the size of the heap's objects, with any garbage not yet collected.
func InUse() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// Check returns an error if the heap cannot grow by so many bytes within Available,
// even after a collection. It reads "<what> needs 320 GB of memory, but only
// 16 GB is available"; callers append the way out. The size is a float64 so
// that a product of dimensions cannot overflow.
func Check(bytes float64, what string) error {
	const negligible = 1 << 20 // loops ask often, and mostly for little
	if bytes < negligible {
		return nil
	}
	return check(bytes, float64(Available()), what)
}

func check(bytes, limit float64, what string) error {
	if bytes > limit {
		return fmt.Errorf("%s needs %s of memory, but only %s is available", what, Format(bytes), Format(limit))
	}
	if free := max(0, Room(bytes, limit)); bytes > free {
		return fmt.Errorf("%s needs %s of memory, but only %s is available, as other values hold %s", what, Format(bytes), Format(free), Format(limit-free))
	}
	return nil
}

// Room returns how far the heap can grow within a limit, which is negative if it
// is past it. It collects garbage first if there would be less room than wanted.
func Room(wanted, limit float64) float64 {
	if room := limit - float64(InUse()); wanted <= room {
		return room
	}
	runtime.GC()
	return limit - float64(InUse())
}

// Format writes a size to three digits in decimal units, as in "1.25 GB".
func Format(bytes float64) string {
	units := []string{"B", "kB", "MB", "GB", "TB", "PB", "EB"}
	for bytes >= 999.5 && len(units) > 1 {
		bytes /= 1000
		units = units[1:]
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
