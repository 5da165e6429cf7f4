//go:build !linux && !darwin && !windows

package memory

func systemLimit() uint64 { return unlimited }
