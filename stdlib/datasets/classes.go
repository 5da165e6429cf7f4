package datasets

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// Classes numbers the distinct labels from 0, and returns each label's number
// and each number's label. The order is scikit-learn's: by value if all labels
// are numbers, otherwise as text.
func Classes(labels []string) (y []int, names []string) {
	class := make(map[string]int)
	for _, label := range labels {
		class[label] = 0
	}
	names = slices.Sorted(maps.Keys(class))
	sortIfNumbers(names)
	for i, name := range names {
		class[name] = i
	}
	y = make([]int, len(labels))
	for i, label := range labels {
		y[i] = class[label]
	}
	return y, names
}

func sortIfNumbers(names []string) {
	value := make(map[string]float64)
	for _, name := range names {
		v, err := strconv.ParseFloat(name, 64)
		if err != nil {
			return
		}
		value[name] = v
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(value[a], value[b]) })
}
