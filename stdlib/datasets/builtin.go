package datasets

import (
	_ "embed"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

var (
	//go:embed data/wine.csv
	wineCSV string
	//go:embed data/iris.csv
	irisCSV string
	//go:embed data/digits.csv
	digitsCSV string
)

const repository = "; UCI Machine Learning Repository, CC BY 4.0"

// Wine returns 13 chemical measurements of 178 Italian wines from three
// cultivars. The columns differ widely in scale, so standardise them first.
func Wine() *Set {
	return builtin("Wine", "M. Forina and others, S. Aeberhard", wineCSV)
}

// Iris returns the sepal and petal sizes, in centimetres, of 150 flowers of
// three species.
func Iris() *Set {
	return builtin("Iris", "R. A. Fisher", irisCSV)
}

// Digits returns 1,797 handwritten digits. Each row is an 8×8 picture with
// ink from 0 to 16, and its class is the digit.
func Digits() *Set {
	s := builtin("Digits", "E. Alpaydin and C. Kaynak", digitsCSV)
	s.ImageWidth, s.ImageHeight = 8, 8
	return s
}

// builtin parses an embedded file: a header, then numbers with the class last.
func builtin(name, authors, csv string) *Set {
	header, body, _ := strings.Cut(csv, "\n")
	names := strings.Split(header, ",")
	names = names[:len(names)-1]
	var values []float64
	var labels []string
	for line := range strings.Lines(body) {
		last := strings.LastIndexByte(line, ',')
		labels = append(labels, strings.TrimSpace(line[last+1:]))
		for field := range strings.SplitSeq(line[:last], ",") {
			v, err := strconv.ParseFloat(field, 64)
			if err != nil {
				panic("datasets: the embedded " + name + " data is damaged: " + err.Error())
			}
			values = append(values, v)
		}
	}
	s := &Set{Name: name, Credit: authors + repository}
	s.X = labeled.Wrap(mat.NewDense(len(labels), len(names), values), nil, names)
	s.setClasses(labeled.EncodeText(labels))
	return s
}
