package frame_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/frame"
)

const pets = `kind,weight,age
cat,4,3
dog,30,
cat,5,9
`

func ExampleRead() {
	df, err := frame.Read("survey.csv", &frame.Options{Encoding: "gbk", Missing: []string{"-999"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(df.Notes)
}

func ExampleParse() {
	df, _ := frame.Parse("Prices in 2024\nitem;price\ntea;3,50\nbike;1.299,00\n", nil)
	fmt.Println(df.Numbers("price"))
	fmt.Println(df.Notes[0])
	// Output:
	// [3.5 1299] <nil>
	// Skipped line 1, above the data: "Prices in 2024".
}

func ExampleFromMatrix() {
	fmt.Println(frame.FromMatrix(mat.NewDense(3, 2, nil), "PC"))
	// Output: 3 rows × 2 columns: "PC1", "PC2" <nil>
}

func ExampleFromSet() {
	df, _ := frame.FromSet(datasets.Iris())
	fmt.Println(df.ColumnNames())
	// Output: [sepal_length sepal_width petal_length petal_width class]
}

func ExampleFrame_Matrix() {
	df, _ := frame.Parse(pets, nil)
	_, err := df.Matrix()
	fmt.Println(err)
	df, _ = df.Impute(frame.Median)
	X, _ := df.Matrix()
	fmt.Println(X.ColumnNames(), X.RawRowView(1))
	// Output:
	// frame: row 1 (line 3 of the file), column "age" is missing; use DropMissing or Impute, or Drop the column
	// [weight age] [30 6]
}

func ExampleFrame_Filter() {
	df, _ := frame.Parse(pets, nil)
	cats, _ := df.Filter(func(row frame.Row) bool { return row.Text("kind") == "cat" })
	fmt.Println(cats.Numbers("weight"))
	// Output: [4 5] <nil>
}

func ExampleFrame_Sort() {
	df, _ := frame.Parse(pets, nil)
	df, _ = df.Sort("weight")
	fmt.Println(df.Labels("kind"))
	// Output: [cat cat dog] <nil>
}

func ExampleFrame_Describe() {
	df, _ := frame.Parse(pets, nil)
	summary, _ := df.Describe()
	fmt.Println(summary.Numbers("mean"))
	// Output: [NaN 13 6] <nil>
}
