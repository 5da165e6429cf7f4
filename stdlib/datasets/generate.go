package datasets

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Moons returns n points in the plane on two interleaved half circles, one
// class each, blurred by normal noise with the given standard deviation.
// The points are those of scikit-learn's make_moons.
func Moons(n int, noise float64, seed int) (*Set, error) {
	return twoCurves("Moons", []string{"upper", "lower"}, n, noise, seed, func(class, i, size int) (x, y float64) {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(max(size-1, 1)))
		if class == 0 {
			return cos, sin
		}
		return 1 - cos, 0.5 - sin
	})
}

// Circles returns n points in the plane on two concentric circles, one class
// each, blurred by normal noise with the given standard deviation. The outer
// radius is 1 and the inner is factor. The points are those of scikit-learn's
// make_circles.
func Circles(n int, noise, factor float64, seed int) (*Set, error) {
	if !(factor >= 0 && factor < 1) {
		return nil, fmt.Errorf("datasets: the factor is %v; the inner radius must be at least 0 and less than 1", factor)
	}
	radius := [2]float64{1, factor}
	return twoCurves("Circles", []string{"outer", "inner"}, n, noise, seed, func(class, i, size int) (x, y float64) {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(size))
		return radius[class] * cos, radius[class] * sin
	})
}

// twoCurves makes a set of two classes, where point gives the ith of a class's
// size points.
func twoCurves(name string, classes []string, n int, noise float64, seed int, point func(class, i, size int) (x, y float64)) (*Set, error) {
	s, random, err := blank(name, n, 2, noise, seed)
	if err != nil {
		return nil, err
	}
	s.Y = make([]int, n)
	for row, source := range random.shuffle(count(n)) {
		class, i, size := 0, source, n/2
		if source >= size {
			class, i, size = 1, source-size, n-size
		}
		x, y := point(class, i, size)
		s.X.Set(row, 0, x+noise*random.normal())
		s.X.Set(row, 1, y+noise*random.normal())
		s.Y[row] = class
	}
	s.setClasses(s.Y, classes)
	return s, nil
}

// SwissRoll returns n points in space on a rolled-up sheet, blurred by normal
// noise with the given standard deviation. T is each point's angle along the
// roll. The points are those of scikit-learn's make_swiss_roll.
func SwissRoll(n int, noise float64, seed int) (*Set, error) {
	return sheet("Swiss roll", 21, n, noise, seed, func(u float64) (t, x, z float64) {
		t = 1.5 * math.Pi * (1 + 2*u)
		return t, t * math.Cos(t), t * math.Sin(t)
	})
}

// SCurve returns n points in space on a sheet bent into an S, blurred by
// normal noise with the given standard deviation. T is each point's position
// along the S. The points are those of scikit-learn's make_s_curve.
func SCurve(n int, noise float64, seed int) (*Set, error) {
	return sheet("S curve", 2, n, noise, seed, func(u float64) (t, x, z float64) {
		t = 3 * math.Pi * (u - 0.5)
		return t, math.Sin(t), math.Copysign(1, t) * (math.Cos(t) - 1)
	})
}

// sheet sweeps a curve in the x-z plane, given for u from 0 to 1, through
// width along y.
func sheet(name string, width float64, n int, noise float64, seed int, curve func(u float64) (t, x, z float64)) (*Set, error) {
	s, random, err := blank(name, n, 3, noise, seed)
	if err != nil {
		return nil, err
	}
	s.T = make([]float64, n)
	for i := range n {
		row := s.X.RawRowView(i)
		s.T[i], row[0], row[2] = curve(random.uniform())
	}
	for i := range n {
		s.X.Set(i, 1, width*random.uniform())
	}
	for j := range 3 {
		for i := range n {
			s.X.RawRowView(i)[j] += noise * random.normal()
		}
	}
	return s, nil
}

// Blobs returns n points with the given number of columns, in round normal
// clusters, one class each, whose standard deviation is spread. The centres lie
// at random between -10 and 10. The points are those of scikit-learn's
// make_blobs(n, columns, centers=clusters, cluster_std=spread, random_state=seed).
func Blobs(n, columns, clusters int, spread float64, seed int) (*Set, error) {
	if columns < 1 {
		return nil, fmt.Errorf("datasets: Blobs needs at least 1 column, not %d", columns)
	}
	s, random, err := blank("Blobs", n, columns, spread, seed)
	if err != nil {
		return nil, err
	}
	if clusters < 1 || clusters > n {
		return nil, fmt.Errorf("datasets: %d points can form 1 to %d clusters, not %d", n, n, clusters)
	}
	centres := make([]float64, clusters*columns)
	for i := range centres {
		centres[i] = 20*random.uniform() - 10
	}
	s.Y, s.ClassNames = make([]int, 0, n), numbered("", 0, clusters)
	for class := range clusters {
		for range (n + clusters - 1 - class) / clusters {
			row := s.X.RawRowView(len(s.Y))
			for j := range row {
				row[j] = centres[class*columns+j] + spread*random.normal()
			}
			s.Y = append(s.Y, class)
		}
	}
	s = s.subset(random.shuffle(count(n)))
	s.Rows = nil
	return s, nil
}

// blank checks the arguments that all generators share, and returns a set of
// zeros to fill.
func blank(name string, n, columns int, noise float64, seed int) (*Set, *randomState, error) {
	if n < 1 {
		return nil, nil, fmt.Errorf("datasets: %s needs at least 1 point, not %d", name, n)
	}
	if !(noise >= 0) || math.IsInf(noise, 0) {
		return nil, nil, fmt.Errorf("datasets: the standard deviation is %v; it must be a finite number, 0 or more", noise)
	}
	random, err := newRandomState(seed)
	if err != nil {
		return nil, nil, err
	}
	// Shuffling holds two copies of the values and of a few columns beside them.
	if err := memory.Check(16*(float64(n)+2)*(float64(columns)+2), fmt.Sprintf("%s of %d×%d values", name, n, columns)); err != nil {
		return nil, nil, fmt.Errorf("datasets: %w", err)
	}
	return &Set{Name: name, X: labeled.Wrap(mat.NewDense(n, columns, nil), nil, numbered("x", 1, columns))}, random, nil
}
