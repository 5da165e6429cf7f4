package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Noise is the label of a row that is in no cluster.
const Noise = -1

// Metric is a way to measure the distance between two rows. It is dimred's too.
type Metric = neighbors.Metric

// The metrics. With Precomputed, the input is a square table of distances.
const (
	Euclidean   = neighbors.Euclidean
	Cosine      = neighbors.Cosine
	Manhattan   = neighbors.Manhattan
	Precomputed = neighbors.Precomputed
)

// renumber turns labels, which are Noise or below limit, into numbers from 0 by
// falling size. It returns the clusters' former labels and their sizes.
func renumber(labels []int, limit int) (former, sizes []int) {
	count := make([]int, limit)
	for _, label := range labels {
		if label == Noise {
			continue
		}
		if count[label]++; count[label] == 1 {
			former = append(former, label)
		}
	}
	slices.SortStableFunc(former, func(a, b int) int { return cmp.Compare(count[b], count[a]) })
	number := make([]int, limit)
	for n, label := range former {
		number[label], sizes = n, append(sizes, count[label])
	}
	for i, label := range labels {
		if label != Noise {
			labels[i] = number[label]
		}
	}
	return former, sizes
}

func checkCount(k, rows int) error {
	if k < 1 || k > rows {
		return fmt.Errorf("k is %d, but must be from 1 to %d (the number of rows)", k, rows)
	}
	return nil
}

func orDefault[T any](pointer *T) T {
	if pointer == nil {
		return *new(T)
	}
	return *pointer
}

// partitionTables lists the clusters' sizes and, if rows have names, their labels.
func partitionTables(title, note string, labels, sizes []int, rowNames []string) []labeled.Table {
	total := len(labels)
	if total == 0 { // as after Load
		for _, size := range sizes {
			total += size
		}
	}
	if total == 0 {
		return nil
	}
	rows, shares := make([]float64, len(sizes)), make([]float64, len(sizes))
	for c, size := range sizes {
		rows[c], shares[c] = float64(size), float64(size)/float64(total)
	}
	tables := []labeled.Table{labeled.Columns(title, clusterNames(len(sizes)), labeled.Column{Name: locale.Text("rows"), Values: rows}, labeled.Column{Name: locale.Text("share"), Values: shares})}
	tables[0].Notes = []string{note}
	if rowNames != nil && len(rowNames) == len(labels) {
		tables = append(tables, labeled.Table{
			Title: locale.Text("Membership"), Rows: len(labels), Cols: 1, RowNames: rowNames, ColumnNames: []string{locale.Text("Cluster")},
			Cell: func(i, _ int) labeled.Cell { return labeled.Number(float64(labels[i])) },
		})
	}
	return tables
}

func clusterNames(k int) []string {
	names := make([]string, k)
	for c := range names {
		names[c] = strconv.Itoa(c)
	}
	return names
}

// identity returns the numbers from 0 to n-1.
func identity(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
