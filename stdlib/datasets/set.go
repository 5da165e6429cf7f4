package datasets

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Set is a table of samples, with the class of each or its position along a
// manifold where those are known.
type Set struct {
	Name       string    // what the data is, such as "Wine"
	Credit     string    // whom to cite; empty for generated data
	X          *Matrix   // one row per sample
	Y          []int     // each row's class, from 0; nil without classes
	ClassNames []string  // the name of each class
	T          []float64 // each row's position along the manifold; nil if there is none
	Rows       []int     // after Split or Subset, where each row was in the source

	// ImageWidth and ImageHeight are set when each row is a picture, stored
	// line by line.
	ImageWidth, ImageHeight int
}

// New returns a Set holding a copy of X, with a class for each row, or
// no classes if labels is nil. Classes are numbered from 0 in sorted order.
func New(X mat.Matrix, labels labeled.Labels) (*Set, error) {
	m, err := labeled.Copy(X)
	if err != nil {
		return nil, fmt.Errorf("datasets: %w", err)
	}
	s := &Set{X: m}
	if !labeled.None(labels) {
		ofRow, classes, err := labeled.Encode(labels)
		if err != nil {
			return nil, fmt.Errorf("datasets: %w", err)
		}
		_, names := classes.Lists()
		s.setClasses(ofRow, names)
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	return s, nil
}

// setClasses lets Y carry the names, if every class has one.
func (s *Set) setClasses(y []int, names []string) {
	s.Y, s.ClassNames = y, names
	if len(y) > 0 && slices.Min(y) >= 0 && slices.Max(y) < len(names) {
		s.Y = labeled.Classes{Names: names}.Numbers(y)
	}
}

// Labels returns the name of each row's class, or nil if there are no classes.
// A class that has no name in ClassNames goes by its number.
func (s *Set) Labels() []string {
	if s == nil || s.Y == nil {
		return nil
	}
	labels := make([]string, len(s.Y))
	for i, class := range s.Y {
		labels[i] = s.className(class)
	}
	return labels
}

func (s *Set) className(class int) string {
	if class >= 0 && class < len(s.ClassNames) {
		return s.ClassNames[class]
	}
	return strconv.Itoa(class)
}

// members returns the rows of each class.
func (s *Set) members() map[int][]int {
	members := make(map[int][]int)
	for row, class := range s.Y {
		members[class] = append(members[class], row)
	}
	return members
}

// Subset returns a copy of the given rows, in the given order.
func (s *Set) Subset(rows []int) (*Set, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("datasets: a subset needs at least one row")
	}
	n, _ := s.X.Dims()
	for _, row := range rows {
		if row < 0 || row >= n {
			return nil, fmt.Errorf("datasets: there is no row %d; rows run from 0 to %d", row, n-1)
		}
	}
	return s.subset(rows), nil
}

// Head returns a copy of the first n rows, or of all of them if there are fewer.
func (s *Set) Head(n int) (*Set, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	rows, _ := s.X.Dims()
	return s.Subset(count(max(0, min(n, rows))))
}

func (s *Set) subset(rows []int) *Set {
	_, cols := s.X.Dims()
	X := linalg.ToMat(linalg.New[float64](len(rows), cols))
	_ = parallel.For(context.Background(), len(rows), parallel.Grain(cols), func(lo, hi int) { // only cancelling can fail
		for i := lo; i < hi; i++ {
			copy(X.RawRowView(i), s.X.RawRowView(rows[i]))
		}
	})
	part := *s
	part.X = labeled.Wrap(X, pick(s.X.RowNames(), rows), s.X.ColumnNames())
	part.T, part.Rows = pick(s.T, rows), slices.Clone(rows)
	part.setClasses(pick(s.Y, rows), slices.Clone(s.ClassNames))
	return &part
}

// check reports a Set whose fields, which users may assign, do not fit together.
func (s *Set) check() error {
	rows := 0
	if s != nil {
		rows, _ = s.X.Dims()
	}
	if rows == 0 {
		return errors.New("datasets: the set is nil or has no rows")
	}
	if s.Y != nil && len(s.Y) != rows {
		return fmt.Errorf("datasets: %d class labels for %d rows; give one for each row", len(s.Y), rows)
	}
	if s.T != nil && len(s.T) != rows {
		return fmt.Errorf("datasets: %d positions in T for %d rows; give one for each row", len(s.T), rows)
	}
	return nil
}

func pick[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// count returns 0, 1, …, n-1.
func count(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// numbered returns n names made of prefix and a number, counting from first.
func numbered(prefix string, first, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(first+i)
	}
	return names
}
