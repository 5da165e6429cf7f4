package graph

// Relax lowers each distance[i] to length + via[i] where that is less: the path
// that first goes length to the vertex whose distances are via.
func Relax(distance, via []float64, length float64) { relax(distance, via[:len(distance)], length) }

// relaxGo is the portable twin of the assembly behind Relax.
func relaxGo(distance, via []float64, length float64) {
	for i, d := range via {
		if d += length; d < distance[i] {
			distance[i] = d
		}
	}
}

// relaxEdgesGo relaxes the edges from v in every lane of a batch. It lists in
// improved, which has room for all, the far ends that came closer in any lane,
// and returns their number.
func relaxEdgesGo(distance []float64, v int32, to []int32, length []float64, improved []int32) (count int) {
	from := (*[lanes]float64)(distance[int(v)*lanes:])
	for e, u := range to {
		target := (*[lanes]float64)(distance[int(u)*lanes:])
		closer := 0
		for lane, d := range from {
			if d += length[e]; d < target[lane] {
				target[lane], closer = d, 1
			}
		}
		improved[count] = u
		count += closer
	}
	return count
}
