package frame

import (
	"errors"
	"fmt"
	"math"
)

// Reverse turns the named items of a questionnaire around on their scale from low
// to high: on one from 1 to 5, a 2 becomes 4. Missing answers stay missing. An
// answer off the scale, such as a code for "no answer", is an error.
func (f *Frame) Reverse(low, high float64, names ...string) (*Frame, error) {
	if !(low < high) || math.IsInf(high-low, 0) {
		return nil, fmt.Errorf("frame: the scale runs from %v to %v; give its lowest and highest answers, such as 1 and 5", low, high)
	}
	if len(names) == 0 {
		return nil, errors.New("frame: name the items to reverse")
	}
	reversed := f
	for _, name := range names {
		j, err := f.index(name)
		if err != nil {
			return nil, err
		}
		name = f.ColumnNames()[j] // as the frame spells it, so that the column is replaced
		answers, err := f.Numbers(name)
		if err != nil {
			return nil, err
		}
		for row, answer := range answers {
			if answer < low || answer > high {
				return nil, fmt.Errorf("frame: row %d of %q is %v, which is off the scale from %v to %v; if it stands for no answer, list it in Read's option Missing", row, name, answer, low, high)
			}
			answers[row] = low + high - answer
		}
		if reversed, err = reversed.WithNumbers(name, answers); err != nil {
			return nil, err
		}
	}
	return reversed, nil
}
