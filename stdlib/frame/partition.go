package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

// partition divides rows into classes of equal values, numbered in order.
// Sorting, ranking, grouping, counting and joining all stand on it.
type partition struct {
	class []int32 // of each row
	first []int   // the first row of each class
	// present is how many classes have a value. One more may follow, of the rows that have none.
	present int
}

// partitionBy orders text by compare, or in no particular way if that is nil.
func partitionBy(c column.Column, compare func(a, b string) int) partition {
	if c.Text != nil {
		return textPartition(c, compare)
	}
	low, high, whole := math.Inf(1), math.Inf(-1), true
	for i := 0; i < len(c.Numbers) && whole; i++ {
		if v := c.Numbers[i]; !math.IsNaN(v) {
			low, high, whole = min(low, v), max(high, v), v == math.Trunc(v)
		}
	}
	if !whole || !(high-low >= 0 && high-low < 4*float64(len(c.Numbers))) {
		keys := make([]uint64, len(c.Numbers))
		for row, v := range c.Numbers {
			keys[row] = ranking.OrderedBits(v)
		}
		return sortedPartition(keys)
	}
	slots, missing := make([]int32, len(c.Numbers)), int32(high-low)+1
	for row, v := range c.Numbers {
		if slots[row] = missing; !math.IsNaN(v) {
			slots[row] = int32(v - low)
		}
	}
	return densePartition(slots, int(missing))
}

func textPartition(c column.Column, compare func(a, b string) int) partition {
	text := c.AsText().Text
	classOf, values := make(map[string]int32, min(len(text.Values), c.Len())), []string{}
	slots := make([]int32, len(text.Values))
	for code, value := range text.Values {
		class, seen := classOf[value]
		if !seen {
			class, classOf[value], values = int32(len(values)), int32(len(values)), append(values, value)
		}
		slots[code] = class
	}
	order := column.Span(1, len(values)) // "" is first
	if compare != nil {
		numbers := make([]float64, len(values))
		for row, v := range c.Numbers {
			numbers[slots[text.Codes[row]]] = v
		}
		slices.SortFunc(order, func(a, b int) int {
			if byNumber := cmp.Compare(ranking.OrderedBits(numbers[a]), ranking.OrderedBits(numbers[b])); byNumber != 0 {
				return byNumber
			}
			return compare(values[a], values[b])
		})
	}
	place := make([]int32, len(values))
	for at, class := range append(order, 0) {
		place[class] = int32(at)
	}
	return densePartition(column.Spread(text, column.Take(place, slots, 0)), len(order))
}

// densePartition numbers the slots that rows use, in place. The highest slot is for missing values.
func densePartition(slots []int32, missing int) partition {
	p, classOf := partition{class: slots, first: []int{}}, make([]int32, missing+1)
	for row, slot := range slices.Backward(slots) {
		classOf[slot] = int32(row) + 1
	}
	for slot, afterFirst := range classOf {
		if p.present = len(p.first); afterFirst > 0 {
			classOf[slot], p.first = int32(len(p.first)), append(p.first, int(afterFirst-1))
		}
	}
	if p.present < missing {
		for row, slot := range slots {
			slots[row] = classOf[slot]
		}
	}
	return p
}

// sortedPartition finds the classes of keys, which it sorts.
func sortedPartition(keys []uint64) partition {
	rows := ranking.Order(keys)
	p := partition{class: make([]int32, len(keys)), first: make([]int, 0, len(keys))}
	for i, key := range keys {
		if i == 0 || key != keys[i-1] {
			if p.first = append(p.first, int(rows[i])); key != ranking.MissingBits {
				p.present++
			}
		}
		p.class[rows[i]] = int32(len(p.first) - 1)
	}
	return p
}

// partitionByAll divides rows by the first column, then by the next. A missing value counts as a value.
func partitionByAll(columns []column.Column, compare func(a, b string) int) partition {
	each := make([]partition, len(columns))
	eachColumn(len(columns), columns[0].Len(), func(j int) { each[j] = partitionBy(columns[j], compare) })
	p := each[0]
	for _, next := range each[1:] {
		if pairs := len(p.first) * len(next.first); pairs <= 4*len(p.class) {
			for row, class := range next.class {
				p.class[row] = p.class[row]*int32(len(next.first)) + class
			}
			p = densePartition(p.class, pairs)
			continue
		}
		keys := make([]uint64, len(p.class))
		for row, class := range next.class {
			keys[row] = uint64(p.class[row])*uint64(len(next.first)) + uint64(class)
		}
		p = sortedPartition(keys)
	}
	return p
}

// reverse turns round the order of the classes that have a value.
func (p partition) reverse() {
	slices.Reverse(p.first[:p.present])
	for row, class := range p.class {
		if int(class) < p.present {
			p.class[row] = int32(p.present) - 1 - class
		}
	}
}

func (p partition) sizes() []int {
	sizes := make([]int, len(p.first))
	for _, class := range p.class {
		sizes[class]++
	}
	return sizes
}

// sort puts some rows in order of class, keeping their order within each. Class
// k is then sorted[starts[k]:starts[k+1]].
func (p partition) sort(rows []int) (sorted, starts []int) {
	sorted, starts = make([]int, len(rows)), make([]int, len(p.first)+2)
	for _, row := range rows {
		starts[p.class[row]+2]++
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	for _, row := range rows {
		at := &starts[p.class[row]+1]
		sorted[*at] = row
		*at++
	}
	return sorted, starts[:len(p.first)+1]
}
