//go:build !linux

package memory

func containerShare() uint64 { return unlimited }
