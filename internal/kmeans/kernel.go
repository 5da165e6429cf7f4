package kmeans

// panelRows is the number of rows that the kernel measures at once. A panel
// holds them column by column.
const panelRows = 64

// A verdict is what is known of the nearest points to a panel's rows.
type verdict struct {
	least, second [panelRows]float32 // squared distances
	label         [panelRows]int32   // the nearest point
}

// approachGo is the portable twin of approach, which shows a verdict some points,
// numbered from 0, and returns the sum of its least squares. Its labels start at 0.
func approachGo(v *verdict, panel, points []float32) (sum float32) {
	cols := len(panel) / panelRows
	for p := range len(points) / cols {
		point := points[p*cols:][:cols]
		for r := 0; r < panelRows; r += 4 {
			var s0, s1, s2, s3 float32
			for j, at := range point {
				x := (*[4]float32)(panel[j*panelRows+r:])
				d0, d1, d2, d3 := x[0]-at, x[1]-at, x[2]-at, x[3]-at
				s0, s1, s2, s3 = s0+d0*d0, s1+d1*d1, s2+d2*d2, s3+d3*d3
			}
			for i, square := range [4]float32{s0, s1, s2, s3} {
				if i += r; square < v.least[i] {
					v.least[i], v.second[i], v.label[i] = square, v.least[i], int32(p)
				} else if square < v.second[i] {
					v.second[i] = square
				}
			}
		}
	}
	for _, square := range &v.least {
		sum += square
	}
	return sum
}
