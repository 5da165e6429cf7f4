package classify

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Accuracy returns the share of the predictions that are right. Classes are
// matched by name where both lists have names, as a set's Y and the predictions
// of a model fitted on one do.
func Accuracy(truth, predicted labeled.Labels) (float64, error) {
	actual, claimed, _, err := align(truth, predicted)
	if err != nil {
		return 0, err
	}
	right := 0
	for i, class := range actual {
		if claimed[i] == class {
			right++
		}
	}
	return float64(right) / float64(len(actual)), nil
}

func align(truth, predicted labeled.Labels) (actual, claimed []int, classes labeled.Classes, err error) {
	actual, claimed, classes, err = labeled.Align(truth, predicted)
	if err == nil && (len(actual) != len(claimed) || len(actual) == 0) {
		err = fmt.Errorf("%d true classes and %d predictions; give the same number of each, at least one", len(actual), len(claimed))
	}
	return actual, claimed, classes, inPackage(err)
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

// Confusion compares predictions with the truth, as [Accuracy] does. The names,
// if given, are those of classes 0, 1, …, as in a data set's ClassNames. They
// are not used where the classes have names but no common numbers.
func Confusion(truth, predicted labeled.Labels, names ...string) (*ConfusionMatrix, error) {
	actual, claimed, classes, err := align(truth, predicted)
	if err != nil {
		return nil, err
	}
	n := classes.Len()
	if err := checkTable(n, n); err != nil {
		return nil, err
	}
	c := &ConfusionMatrix{Counts: mat.NewDense(n, n, nil)}
	c.Classes, c.Names = classes.Lists()
	for i := 0; i < len(classes.Values) && len(names) > 0; i++ {
		class := classes.Values[i]
		if class < 0 || class >= len(names) {
			return nil, fmt.Errorf("classify: class %d has no name; the %d names are for classes 0 to %d", class, len(names), len(names)-1)
		}
		c.Names[i] = names[class]
	}
	for row, i := range actual {
		c.Counts.RawRowView(i)[claimed[row]]++
	}
	for i := range n {
		c.Recall = append(c.Recall, c.Counts.At(i, i)/max(mat.Sum(c.Counts.RowView(i)), 1))
		c.Precision = append(c.Precision, c.Counts.At(i, i)/max(mat.Sum(c.Counts.ColView(i)), 1))
	}
	c.Accuracy = mat.Trace(c.Counts) / float64(len(actual))
	labeled.Attach(c.Counts, c.Names, c.Names)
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
	t := labeled.Columns(locale.Text("Confusion matrix"), c.Names, append(columns, labeled.Column{Name: locale.Text("recall"), Values: c.Recall}, labeled.Column{Name: locale.Text("precision"), Values: c.Precision})...)
	t.Notes = []string{locale.Sprintf("Rows are true classes, and columns predicted ones. %.0f of %.0f are right (%.1f%%).", mat.Trace(c.Counts), mat.Sum(c.Counts), 100*c.Accuracy)}
	return []labeled.Table{t}
}
