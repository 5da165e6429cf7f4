package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/frame"
)

func init() {
	type F = *frame.Frame
	readRow := func(name, title, path string) row {
		return frameRow(name, title, func(_, _ F) (F, error) { return frame.Read(path, nil) }, fmt.Sprintf("frame.Read(%q, nil)", path),
			fmt.Sprintf("pd.read_%s(%q)", name[len("read-"):], path), "a")
	}
	register(
		readRow("read-csv", "Reading CSV", salesCSV),
		readRow("read-parquet", "Reading Parquet", salesParquet),
		frameRow("group-mean", "Means of 1,000 groups", func(df, _ F) (F, error) { return df.GroupBy("shop").Mean() },
			`df.GroupBy("shop").Mean()`, `df.groupby("shop").mean(numeric_only=True)`, "a"),
		frameRow("group-median", "Medians by two keys", func(df, _ F) (F, error) { return df.GroupBy("shop", "kind").Median() },
			`df.GroupBy("shop", "kind").Median()`, `df.groupby(["shop", "kind"]).median(numeric_only=True)`, "a"),
		frameRow("join", "Joining 1,000 rows on", func(df, shops F) (F, error) { return df.Join(shops, "shop") },
			`df.Join(shops, "shop")`, `df.merge(shops, on="shop", how="left")`, "count"),
		frameRow("one-hot", "One-hot coding of 12 classes", func(df, _ F) (F, error) { return df.OneHot("kind") },
			`df.OneHot("kind")`, `pd.get_dummies(df, columns=["kind"], dtype=float)`, "kind_k03"),
		frameRow("rank", "Ranks of four columns", func(df, _ F) (F, error) { return df.Rank() },
			`df.Rank()`, `df.rank(numeric_only=True)`, "a"),
		frameRow("cross-table", "A cross table", func(df, _ F) (F, error) { return df.CrossTable("shop", "kind") },
			`df.CrossTable("shop", "kind")`, `pd.crosstab(df.shop, df.kind)`, "k03"),
		frameRow("append", "Appending a frame to itself", func(df, _ F) (F, error) { return df.Append(df) },
			`df.Append(df)`, `pd.concat([df, df], ignore_index=True)`, "a"),
	)
}

var salesCSV, salesParquet = cachePath("sales.csv"), cachePath("sales.parquet")

// sales is a table of numbers, classes and dates, which every side reads from
// its files. It has no matrix to speak of.
var sales = dataset{"sales", "900,000 rows of numbers, text and dates", func() (*mat.Dense, []int, error) {
	const rows = 900_000
	random, X := rand.New(rand.NewPCG(4, 4)), mat.NewDense(rows, 4, nil)
	X.Apply(func(_, j int, _ float64) float64 { return math.Round(random.NormFloat64()*math.Pow10(6-j)) / 100 }, X)
	df, err := frame.FromMatrix(X, "a", "b", "c", "d")
	for _, c := range []struct {
		name string
		draw func() string
	}{
		{"shop", func() string { return fmt.Sprintf("shop%03d", random.IntN(1000)) }},
		{"kind", func() string { return fmt.Sprintf("k%02d", random.IntN(12)) }},
		{"day", func() string {
			return time.Date(2020, 1, 1+random.IntN(1500), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		}},
	} {
		cells := make([]string, rows)
		for i := range cells {
			cells[i] = c.draw()
		}
		if err == nil {
			df, err = df.WithText(c.name, cells)
		}
	}
	return mat.NewDense(1, 1, nil), []int{0}, cmp.Or(err, df.Write(salesCSV), df.Write(salesParquet))
}}

// frameRow times a call on the sales, df, and on a table of their shops. The
// last rows of one column of its result are checked against pandas'.
func frameRow(name, title string, ours func(df, shops *frame.Frame) (*frame.Frame, error), cell, pandas, checked string) row {
	const kept = 100
	setup := fmt.Sprintf("import pandas as pd; df = pd.read_parquet(%q); shops = df.groupby('shop').size().reset_index(name='count')", salesParquet)
	last := fmt.Sprintf("%s.tail(%d)[[%q]].to_numpy(float)", pandas, kept, checked)
	return row{
		name: name, title: title, data: sales, target: 2,
		ours: func(*mat.Dense, []int) call {
			df, errRead := frame.Read(salesParquet, nil)
			shops, _ := df.GroupBy("shop").Count() // it fails only if reading has
			return func() (any, error) {
				result, errCall := ours(df, shops)
				X, err := result.Tail(kept).Matrix(checked)
				return X, cmp.Or(errRead, errCall, err)
			}
		},
		cell:    code{fmt.Sprintf("df, _ := frame.Read(%q, nil)\nshops, _ := df.GroupBy(\"shop\").Count()", salesParquet), cell},
		peers:   []peer{python("pandas", setup, last)},
		quality: exact(setup, last, 1e-12),
	}
}
