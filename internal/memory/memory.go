// Package memory refuses work that cannot fit, before it starts: Go cannot
// recover from running out of memory, so the kernel would die with every
// variable in it.
package memory

import (
	"fmt"
	"math"
	"sync"
)

// Limit is the most bytes that this process can hope to use: the least of the
// machine's memory and its container's limit.
func Limit() uint64 { return limit() }

var limit = sync.OnceValue(systemLimit)

// unlimited stands for a limit that the system does not tell.
const unlimited = math.MaxUint64

// Check returns an error if bytes exceed Limit. It reads "<what> needs 320 GB
// of memory, but only 16 GB is available"; callers append the way out. The
// size is a float64 so that a product of dimensions cannot overflow.
func Check(bytes float64, what string) error {
	if have := float64(Limit()); bytes > have {
		return fmt.Errorf("%s needs %s of memory, but only %s is available", what, Format(bytes), Format(have))
	}
	return nil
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
