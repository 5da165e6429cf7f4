package labeled

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// Labels gives each row's class: a []int, a []string, or a []float64 of whole numbers.
type Labels = any

// None says whether optional labels were left out: they are nil, or a nil slice.
func None(labels Labels) bool {
	value := reflect.ValueOf(labels)
	return labels == nil || value.Kind() == reflect.Slice && value.IsNil()
}

// Classes lists some distinct classes, in order. Each has a number, a name, or both.
type Classes struct {
	// Values are the classes' numbers, rising. They are nil for labels that were text.
	Values []int
	// Names are nil for labels that were bare numbers.
	Names []string
}

// Len returns the number of classes.
func (c Classes) Len() int { return max(len(c.Values), len(c.Names)) }

// Value returns the number of the ith class, which is i if it has only a name.
func (c Classes) Value(i int) int {
	if c.Values == nil {
		return i
	}
	return c.Values[i]
}

// Name returns the name of the ith class, or else its number as text.
func (c Classes) Name(i int) string {
	if c.Names == nil {
		return strconv.Itoa(c.Values[i])
	}
	return c.Names[i]
}

// Lists returns the [Classes.Value] and the [Classes.Name] of every class.
func (c Classes) Lists() (values []int, names []string) {
	for i := range c.Len() {
		values, names = append(values, c.Value(i)), append(names, c.Name(i))
	}
	return values, names
}

// Text returns the name of each row's class, given its position in c.
func (c Classes) Text(ofRow []int) []string {
	_, names := c.Lists()
	labels := make([]string, len(ofRow))
	for row, i := range ofRow {
		labels[row] = names[i]
	}
	return labels
}

// Numbers returns the number of each row's class, given its position in c. For
// as long as it is not changed, the slice carries the classes' names to [Encode].
// So two files that number their classes differently can still be compared.
func (c Classes) Numbers(ofRow []int) []int {
	numbers := make([]int, len(ofRow))
	for row, i := range ofRow {
		numbers[row] = c.Value(i)
	}
	if c.Names != nil && len(numbers) > 0 {
		values, names := c.Lists()
		legends.set(&numbers[0], legend{slices.Clone(numbers), Classes{values, names}})
	}
	return numbers
}

// A legend says what some numbers stand for.
type legend struct {
	numbers []int // as they were then
	classes Classes
}

var legends tags[int, legend]

// Encode returns the distinct classes among the labels, and each row's position
// among them. Numbers are sorted by value, and text by [Compare].
func Encode(labels Labels) (ofRow []int, classes Classes, err error) {
	switch labels := labels.(type) {
	case []string:
		ofRow, classes.Names = EncodeText(labels)
	case []int:
		ofRow, classes.Values = encode(labels, cmp.Compare)
		classes.Names = namesOf(labels, classes.Values)
	case []float64:
		whole := make([]int, len(labels))
		for i, label := range labels {
			if whole[i] = int(label); float64(whole[i]) != label {
				return nil, classes, fmt.Errorf("label %d is %v, but labels must be classes: whole numbers or text", i, label)
			}
		}
		return Encode(whole)
	case nil:
		err = errors.New("the labels are nil; give each row's class as []int or []string")
	default:
		err = fmt.Errorf("the labels are a %T; give each row's class as []int or []string", labels)
	}
	return ofRow, classes, err
}

// EncodeText numbers the distinct labels from 0 in the order of [Compare], and
// returns each label's number and each number's label.
func EncodeText(labels []string) (ofRow []int, names []string) { return encode(labels, Compare) }

func encode[Label comparable](labels []Label, compare func(a, b Label) int) (ofRow []int, distinct []Label) {
	position, ofRow := make(map[Label]int), make([]int, len(labels))
	for row, label := range labels {
		i, seen := position[label]
		if !seen {
			i = len(position)
			position[label] = i
		}
		ofRow[row] = i
	}
	distinct = slices.SortedFunc(maps.Keys(position), compare)
	sorted := make([]int, len(distinct))
	for i, label := range distinct {
		sorted[position[label]] = i
	}
	for row, i := range ofRow {
		ofRow[row] = sorted[i]
	}
	return ofRow, distinct
}

// namesOf returns the names that the numbers carry for the given values, or nil.
func namesOf(numbers, values []int) (names []string) {
	if len(numbers) == 0 {
		return nil
	}
	known := legends.get(&numbers[0])
	if len(numbers) > len(known.numbers) || !slices.Equal(numbers, known.numbers[:len(numbers)]) {
		return nil
	}
	for _, value := range values {
		i, _ := slices.BinarySearch(known.classes.Values, value)
		names = append(names, known.classes.Names[i])
	}
	return names
}
