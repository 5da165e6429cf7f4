package memory

import "golang.org/x/sys/unix"

// preferHugePages is only advice, so a refusal changes nothing. The runtime
// starts every large allocation on a page.
func preferHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) }
