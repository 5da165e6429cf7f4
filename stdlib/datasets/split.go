package datasets

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// Split deals the rows of s at random into a training set and a test set,
// which gets testShare of them, rounded up. Each class keeps its proportion in
// both. The rows and their order are those of scikit-learn's
// train_test_split(X, y, test_size=testShare, stratify=y, random_state=seed),
// or of the same call without stratify if s has no classes.
func Split(s *Set, testShare float64, seed int) (train, test *Set, err error) {
	if err := s.check(); err != nil {
		return nil, nil, err
	}
	if !(testShare > 0 && testShare < 1) {
		return nil, nil, fmt.Errorf("datasets: the test share is %v; it must lie between 0 and 1, such as 0.3", testShare)
	}
	random, err := newRandomState(seed)
	if err != nil {
		return nil, nil, err
	}
	n, _ := s.X.Dims()
	nTest := int(math.Ceil(testShare * float64(n)))
	if nTest == n {
		return nil, nil, fmt.Errorf("datasets: a test share of %v leaves none of the %d rows for training; use a smaller share", testShare, n)
	}
	if s.Y == nil {
		order := random.shuffle(count(n))
		return s.subset(order[nTest:]), s.subset(order[:nTest]), nil
	}
	trainRows, testRows, err := s.stratify(nTest, random)
	if err != nil {
		return nil, nil, err
	}
	return s.subset(trainRows), s.subset(testRows), nil
}

func (s *Set) stratify(nTest int, random *randomState) (train, test []int, err error) {
	members := s.members()
	classes := slices.Sorted(maps.Keys(members))
	sizes := make([]int, len(classes))
	for i, class := range classes {
		if sizes[i] = len(members[class]); sizes[i] < 2 {
			return nil, nil, fmt.Errorf("datasets: class %q has only one row, so it cannot be in both parts; remove it, or set Y to nil to split without regard to class", s.className(class))
		}
	}
	nTrain := len(s.Y) - nTest
	if min(nTrain, nTest) < len(classes) {
		return nil, nil, fmt.Errorf("datasets: %d training and %d test rows cannot each hold all %d classes; use a test share nearer 0.5", nTrain, nTest, len(classes))
	}

	inTrain := apportion(sizes, nTrain, random)
	for i := range sizes {
		sizes[i] -= inTrain[i]
	}
	inTest := apportion(sizes, nTest, random)
	for i, class := range classes {
		rows := random.shuffle(members[class])
		train = append(train, rows[:inTrain[i]]...)
		test = append(test, rows[inTrain[i]:inTrain[i]+inTest[i]]...)
	}
	return random.shuffle(train), random.shuffle(test), nil
}

// apportion shares out seats in proportion to sizes, by largest remainder,
// drawing lots among equal remainders.
func apportion(sizes []int, seats int, random *randomState) []int {
	total := 0
	for _, size := range sizes {
		total += size
	}
	shares := make([]int, len(sizes))
	byRemainder := make(map[float64][]int)
	left := seats
	for i, size := range sizes {
		whole, remainder := math.Modf(float64(float64(size) / float64(total) * float64(seats)))
		shares[i] = int(whole)
		left -= shares[i]
		byRemainder[remainder] = append(byRemainder[remainder], i)
	}
	for _, remainder := range slices.Backward(slices.Sorted(maps.Keys(byRemainder))) {
		if left <= 0 {
			break
		}
		tied := random.shuffle(byRemainder[remainder])
		for _, i := range tied[:min(left, len(tied))] {
			shares[i]++
			left--
		}
	}
	return shares
}
