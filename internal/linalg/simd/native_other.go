//go:build !amd64 && !arm64

package simd

func nativeDouble() []*Kernels[float64] { return nil }
func nativeSingle() []*Kernels[float32] { return nil }
