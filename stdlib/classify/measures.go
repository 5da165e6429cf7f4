package classify

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Accuracy returns the share of the predictions that are right.
func Accuracy(truth, predicted []int) (float64, error) {
	if len(truth) != len(predicted) || len(truth) == 0 {
		return 0, fmt.Errorf("classify: %d true classes and %d predictions; give the same number of each, at least one", len(truth), len(predicted))
	}
	right := 0
	for i, class := range truth {
		if predicted[i] == class {
			right++
		}
	}
	return float64(right) / float64(len(truth)), nil
}

// ConfusionMatrix counts which classes were taken for which.
type ConfusionMatrix struct {
	// Classes are the labels that occur, in order, and Names their names.
	Classes []int
	Names   []string
	// Counts has a row for each true class and a column for each predicted one.
	Counts *mat.Dense
	// Accuracy is the share of the predictions that are right.
	Accuracy float64
	// Recall is the share of each class's rows that were found, and Precision
	// the share of its predictions that were right. Each is 0 if there are none.
	Recall, Precision []float64
}

// Confusion compares predictions with the truth. The names, if given, are those
// of classes 0, 1, …, as in a data set's ClassNames.
func Confusion(truth, predicted []int, names ...string) (*ConfusionMatrix, error) {
	accuracy, err := Accuracy(truth, predicted)
	if err != nil {
		return nil, err
	}
	c := &ConfusionMatrix{Classes: distinct(slices.Concat(truth, predicted)), Accuracy: accuracy}
	n := len(c.Classes)
	if err := checkTable(n, n); err != nil {
		return nil, err
	}
	c.Counts = mat.NewDense(n, n, nil)
	actual, claimed := make([]float64, n), make([]float64, n)
	for row, class := range truth {
		i, _ := slices.BinarySearch(c.Classes, class)
		j, _ := slices.BinarySearch(c.Classes, predicted[row])
		c.Counts.RawRowView(i)[j]++
		actual[i]++
		claimed[j]++
	}
	for i, class := range c.Classes {
		c.Recall = append(c.Recall, c.Counts.At(i, i)/max(actual[i], 1))
		c.Precision = append(c.Precision, c.Counts.At(i, i)/max(claimed[i], 1))
		switch {
		case len(names) == 0:
			c.Names = append(c.Names, strconv.Itoa(class))
		case class < 0 || class >= len(names):
			return nil, fmt.Errorf("classify: class %d has no name; the %d names are for classes 0 to %d", class, len(names), len(names)-1)
		default:
			c.Names = append(c.Names, names[class])
		}
	}
	return c, nil
}

// Tables describes the matrix for display.
func (c *ConfusionMatrix) Tables() []labeled.Table {
	if c == nil || c.Counts == nil {
		return nil
	}
	var columns []labeled.Column
	for j, name := range c.Names {
		columns = append(columns, labeled.Column{Name: name, Values: mat.Col(nil, j, c.Counts)})
	}
	t := labeled.Columns("Confusion matrix", c.Names, append(columns, labeled.Column{Name: "recall", Values: c.Recall}, labeled.Column{Name: "precision", Values: c.Precision})...)
	t.Notes = []string{fmt.Sprintf("Rows are true classes, and columns predicted ones. %.0f of %.0f are right (%.1f%%).", mat.Trace(c.Counts), mat.Sum(c.Counts), 100*c.Accuracy)}
	return []labeled.Table{t}
}
