package simd

func nativeDouble() []*Kernels[float64] { return []*Kernels[float64]{neon(4, tilesNEONDouble)} }
func nativeSingle() []*Kernels[float32] { return []*Kernels[float32]{neon(8, tilesNEONSingle)} }

// neon returns the portable kernels with their tiles replaced. Two registers
// side by side make up the lanes.
func neon[T Float](lanes int, tiles [3]Tile[T]) *Kernels[T] {
	k := portable[T](lanes)
	k.Name, k.Tiles = "NEON", tiles
	return k
}
