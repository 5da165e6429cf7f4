package datasets

import (
	"fmt"
	"slices"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// A Fold is one round of cross-validation. Each part's Rows says where its rows came from.
type Fold struct{ Train, Test *Set }

// Folds deals the rows of s at random into k test sets, each with the other rows
// as its training set. Each class keeps its proportion in all. The rows are those
// of scikit-learn's StratifiedKFold(k, shuffle=True, random_state=seed), or of
// KFold if s has no classes. Each fold holds its own copy of the rows.
func Folds(s *Set, k, seed int) ([]Fold, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	n, cols := s.X.Dims()
	if k < 2 || k > n {
		return nil, fmt.Errorf("datasets: k is %d, but must be from 2 to %d (the number of rows)", k, n)
	}
	if err := memory.Check(8*float64(k)*float64(n)*float64(cols+2), fmt.Sprintf("datasets: making %d folds", k)); err != nil {
		return nil, fmt.Errorf("%w; use fewer, or take one at a time with Subset", err)
	}
	random, err := newRandomState(seed)
	if err != nil {
		return nil, err
	}
	deal := s.dealByClass
	if s.Y == nil {
		deal = s.dealEvenly
	}
	foldOf, folds := deal(k, random), make([]Fold, k)
	for f := range folds {
		var train, test []int
		for row, fold := range foldOf {
			if fold == f {
				test = append(test, row)
			} else {
				train = append(train, row)
			}
		}
		folds[f] = Fold{s.subset(train), s.subset(test)}
	}
	return folds, nil
}

// turns returns, in order, the folds that get the next cards when first are already dealt.
func turns(first, cards, k int) []int {
	folds := make([]int, cards)
	for i := range folds {
		folds[i] = (first + i) % k
	}
	slices.Sort(folds)
	return folds
}

func (s *Set) dealEvenly(k int, random *randomState) []int {
	n, _ := s.X.Dims()
	foldOf, folds := make([]int, n), turns(0, n, k)
	for i, row := range random.shuffle(count(n)) {
		foldOf[row] = folds[i]
	}
	return foldOf
}

// dealByClass takes the classes in the order of their first rows.
func (s *Set) dealByClass(k int, random *randomState) []int {
	foldOf, members, dealt := make([]int, len(s.Y)), s.members(), 0
	for row, class := range s.Y {
		if rows := members[class]; rows[0] == row {
			for i, fold := range random.shuffle(turns(dealt, len(rows), k)) {
				foldOf[rows[i]] = fold
			}
			dealt += len(rows)
		}
	}
	return foldOf
}
