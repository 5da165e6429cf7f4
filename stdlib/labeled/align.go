package labeled

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// Align is [Encode] for two lists of labels at once, such as the truth and some
// predictions. Classes are matched by name if both lists have names, and
// otherwise by number.
func Align(a, b Labels) (ofA, ofB []int, classes Classes, err error) {
	ofA, inA, err := Encode(a)
	if err != nil {
		return nil, nil, classes, err
	}
	ofB, inB, err := Encode(b)
	if err != nil {
		return nil, nil, classes, err
	}
	positions, classes, err := union(inA, inB)
	if err != nil {
		return nil, nil, classes, err
	}
	for row, i := range ofA {
		ofA[row] = positions[i]
	}
	for row, i := range ofB {
		ofB[row] = positions[inA.Len()+i]
	}
	return ofA, ofB, classes, nil
}

// union returns the classes of both lists, and where each of a's, then each of
// b's, stands among them.
func union(a, b Classes) (positions []int, both Classes, err error) {
	valuesA, namesA := a.Lists()
	valuesB, namesB := b.Lists()
	values, names := slices.Concat(valuesA, valuesB), slices.Concat(namesA, namesB)
	byValue, distinctValues := encode(values, cmp.Compare)
	byName, distinctNames := EncodeText(names)

	switch text, numbered := a.Values == nil || b.Values == nil, a.Names == nil || b.Names == nil; {
	case numbered && !text:
		return byValue, Classes{Values: distinctValues}, nil
	case numbered:
		if i := slices.IndexFunc(names, isWord); i >= 0 && a.Len() > 0 && b.Len() > 0 {
			return nil, both, fmt.Errorf("one list of labels has names, such as %q, and the other only numbers; give names for both, as Labels and PredictLabels do", names[i])
		}
	case !text && len(distinctValues) == len(distinctNames):
		// Where both number the classes alike, the numbers and their order stay.
		both = Classes{distinctValues, make([]string, len(distinctValues))}
		for i, at := range byValue {
			both.Names[at] = names[i]
		}
		if slices.Equal(both.Text(byValue), names) {
			return byValue, both, nil
		}
	}
	return byName, Classes{Names: distinctNames}, nil
}

func isWord(name string) bool {
	_, err := strconv.Atoi(name)
	return err != nil
}
