package main

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// row is one workload, timed on our side and on its peers'. Each rows_*.go file
// adds some with register.
type row struct {
	name  string // for the command line, such as pca-tall
	title string // for the table; the data's name and shape are added
	data  dataset
	// target is the ratio to reach. Where the peer takes under 0.3 s, or target
	// is 0, the aim is to be level.
	target float64
	// ours does any work that is not to be timed, and returns the call to time.
	ours func(X *mat.Dense, y []int) call
	// cell is the same in a cell, where X and y are defined.
	cell code
	// peers are Python programs, the fastest first. With none, the row only shows
	// how our own time and memory grow.
	peers []peer
	// contenders is how many of the peers are so close that which is fastest
	// depends on the machine, and are therefore always run; 0 means 1.
	contenders int
	// quality judges each side's embedding.
	quality []measure
	// warmRows, if not 0, makes each side warm up on only so many rows. It is
	// for calls that are too slow to run twice.
	warmRows int
	// kernels, if set, takes the place of all but the name, title and target.
	kernels *kernelTask
}

// call returns a matrix, a result with a field Embedding, or anything else if
// there is no quality to judge.
type call func() (any, error)

// code is a program in two parts, of which only the second is timed.
type code struct{ setup, timed string }

// peer is Python in which X, y and np are defined. Its timed part is an
// expression whose value is the embedding.
type peer struct {
	name string
	code
}

// python returns a peer, given its imports or other setup and its timed expression.
func python(name, setup, timed string) peer { return peer{name, code{setup, timed}} }

// measure is a Python expression over X, y and an embedding Z, which may use
// the functions of judge.py.
type measure struct {
	name, expression, format string
	// passes compares our score with the fastest peer's.
	passes func(ours, peer float64) bool
}

// exact measures the error of an embedding, column by column and up to sign,
// against the value of an exact solver's code. That value is cached.
func exact(setup, reference string, tolerance float64) []measure {
	return []measure{{
		name: "error", format: "%.0e",
		expression: fmt.Sprintf("error(Z, reference(%q, %q))", setup, reference),
		passes:     func(ours, _ float64) bool { return ours <= tolerance },
	}}
}

// atLeastPeer is a score of which more is better, and ours may trail by slack.
func atLeastPeer(name, expression string, slack float64) measure {
	return measure{name: name, expression: expression, format: "%.4f", passes: func(ours, peer float64) bool { return ours >= peer-slack }}
}

// neighborhoods judges a method that has no exact answer, such as t-SNE.
var neighborhoods = []measure{
	atLeastPeer("trustworthiness", "trust(X, Z)", 0.003),
	atLeastPeer("accuracy", "accuracy(Z, y)", 0.01),
}

var rows []row

func register(more ...row) { rows = append(rows, more...) }

// registerGrowth adds rows, named growth-NAME-…, that time a method alone on
// 7,000 and 70,000 images and on 7,000 to 700,000 rows of 50 columns.
func registerGrowth(name, title string, ours func(X *mat.Dense, y []int) call) {
	for _, data := range []dataset{fashion(7000), fashion(70000), fashion50(7000), fashion50(70000), fashion50(700000)} {
		register(row{name: "growth-" + name + "-" + data.name, title: title, data: data, ours: ours, warmRows: 1000})
	}
}
