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
	readRow := func(format, title, path string) row {
		read := fmt.Sprintf(".read_%s(%q)", format, path)
		return frameTask{
			ours: func(_, _ F) (F, error) { return frame.Read(path, nil) }, cell: fmt.Sprintf("frame.Read(%q, nil)", path),
			pandas: "pd" + read, polars: "pl" + read, checked: "a",
		}.row("read-"+format, title)
	}
	written := cachePath("written.csv")
	register(
		readRow("csv", "Reading CSV", salesCSV),
		readRow("parquet", "Reading Parquet", salesParquet),
		frameTask{
			ours: func(df, _ F) (F, error) { return df, df.Write(written) }, cell: fmt.Sprintf("df.Write(%q)", written),
			pandas: fmt.Sprintf("(df.to_csv(%q, index=False) or df)", written), polars: fmt.Sprintf("(df.write_csv(%q) or df)", written), checked: "a",
		}.row("write-csv", "Writing CSV"),
		frameTask{
			ours: func(df, _ F) (F, error) { return df.Sort("shop", "a") }, cell: `df.Sort("shop", "a")`,
			pandas: `df.sort_values(["shop", "a"])`, polars: `df.sort("shop", "a")`, checked: "a",
		}.row("sort", "Sorting on two keys"),
		frameTask{
			ours: func(df, _ F) (F, error) { return df.Describe() }, cell: `df.Describe()`,
			pandas: `df.describe(include="all")`, polars: `df.describe()`,
		}.row("describe", "Describing"),
		frameTask{
			ours: func(df, _ F) (F, error) { return df.GroupBy("shop").Mean() }, cell: `df.GroupBy("shop").Mean()`,
			pandas: `df.groupby("shop").mean(numeric_only=True)`, polars: `df.group_by("shop").agg(numbers.mean()).sort("shop")`, checked: "a",
		}.row("group-mean", "Means of 1,000 groups"),
		frameTask{
			ours: func(df, _ F) (F, error) { return df.GroupBy("shop", "kind").Median() }, cell: `df.GroupBy("shop", "kind").Median()`,
			pandas: `df.groupby(["shop", "kind"]).median(numeric_only=True)`, polars: `df.group_by("shop", "kind").agg(numbers.median()).sort("shop", "kind")`, checked: "a",
		}.row("group-median", "Medians by two keys"),
		frameTask{
			ours: func(df, shops F) (F, error) { return df.Join(shops, "shop") }, cell: `df.Join(shops, "shop")`,
			pandas: `df.merge(shops, on="shop", how="left")`, polars: `df.join(shops, on="shop", how="left", maintain_order="left")`, checked: "count",
		}.row("join", "Joining 1,000 rows on"),
		frameTask{
			ours: func(df, _ F) (F, error) { return df.OneHot("kind") }, cell: `df.OneHot("kind")`,
			pandas: `pd.get_dummies(df, columns=["kind"], dtype=float)`, polars: `df.to_dummies("kind")`, checked: "kind_k03",
		}.row("one-hot", "One-hot coding of 12 classes"),
		frameTask{
			ours: func(df, _ F) (F, error) { return df.Rank() }, cell: `df.Rank()`,
			pandas: `df.rank(numeric_only=True)`, polars: `df.with_columns(numbers.rank())`, checked: "a",
		}.row("rank", "Ranks of four columns"),
		frameTask{
			ours: func(df, _ F) (F, error) { return df.CrossTable("shop", "kind") }, cell: `df.CrossTable("shop", "kind")`,
			pandas: `pd.crosstab(df.shop, df.kind)`, polars: `df.pivot("kind", index="shop", values="a", aggregate_function="len").sort("shop")`, checked: "k03",
		}.row("cross-table", "A cross table"),
		frameTask{
			ours: func(df, _ F) (F, error) { return df.Append(df) }, cell: `df.Append(df)`,
			pandas: `pd.concat([df, df], ignore_index=True)`, polars: `pl.concat([df, df], rechunk=True)`, checked: "a",
		}.row("append", "Appending a frame to itself"),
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

// frameTask is a call on the sales, df, and on a table of their shops, as each side spells it.
type frameTask struct {
	ours                 func(df, shops *frame.Frame) (*frame.Frame, error)
	cell, pandas, polars string
	// checked names the column, if any, whose last rows are compared with pandas'.
	checked string
}

func (t frameTask) row(name, title string) row {
	const kept = 100
	pandas := python("pandas", fmt.Sprintf("import pandas as pd; df = pd.read_parquet(%q); shops = df.groupby('shop').size().reset_index(name='count')", salesParquet), t.pandas)
	polars := python("polars", fmt.Sprintf("import polars as pl; df = pl.read_parquet(%q); shops = df.group_by('shop').len('count'); numbers = pl.col(pl.Float64)", salesParquet), t.polars)
	r := row{
		name: name, title: title, data: sales,
		ours: func(*mat.Dense, []int) call {
			df, errRead := frame.Read(salesParquet, nil)
			shops, _ := df.GroupBy("shop").Count() // it fails only if reading has
			return func() (any, error) {
				result, err := t.ours(df, shops)
				if err = cmp.Or(errRead, err); err != nil || t.checked == "" {
					return result, err
				}
				return result.Tail(kept).Matrix(t.checked)
			}
		},
		cell: code{fmt.Sprintf("df, _ := frame.Read(%q, nil)\nshops, _ := df.GroupBy(\"shop\").Count()", salesParquet), t.cell},
	}
	if t.checked != "" {
		last := fmt.Sprintf(".tail(%d)[[%q]].to_numpy().astype(float)", kept, t.checked)
		pandas.timed, polars.timed = pandas.timed+last, polars.timed+last
		r.quality = exact(pandas.setup, pandas.timed, 1e-12)
	}
	r.peers, r.contenders = []peer{polars, pandas}, 2
	return r
}
