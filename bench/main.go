// Bench times eigenbook beside its Python peers, and prints a Markdown table of
// ratios, quality and peak memory.
//
//	go run ./bench [flags] [pattern ...]
//
// It runs one main workload for each method, unless -more, -growth or a pattern
// such as 'tsne-*' chooses others. Every side runs warm in a process of its own,
// one at a time, on all cores. Its time is the best of several, and its peak
// memory is that of the whole process, data included. The peers come from
// conda-forge through micromamba, and the images from Fashion-MNIST.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path"
	"slices"
	"strings"
)

var (
	list       = flag.Bool("list", false, "list the rows' names and exit")
	allPeers   = flag.Bool("all", false, "run every peer of a row, not only the one known to be fastest")
	inCell     = flag.Bool("cell", false, "also time our side through a cell")
	more       = flag.Bool("more", false, "with no pattern, run every row that has a peer: other sizes, other data, Transform")
	growth     = flag.Bool("growth", false, "with no pattern, run the rows that show growth with size")
	calls      = flag.Bool("calls", false, "time the functions that have no row, from a cell; patterns choose among calls.txt")
	reuse      = flag.Bool("reuse", false, "reuse the peers' last results; for tuning, not for reports")
	profile    = flag.String("cpuprofile", "", "write a profile of our side to `file`")
	fashionDir = flag.String("fashion", "/usr/share/datasets/fashion-mnist", "the `folder` of Fashion-MNIST's four .gz files")
)

// headlines are the rows that run by default.
var headlines = []string{
	"pca-tall", "pca-wide", "svd", "lda", "factor", "kpca", "mds", "smacof", "isomap", "lle",
	"tsne-digits", "tsne-10000", "tsne-70000", "umap-digits", "umap-10000", "umap-70000",
	"kmeans", "ward", "hdbscan-10", "silhouette", "sparse-svd", "sparse-pca",
	"scatter", "slider", "kernel-empty", "kernel-small", "kernel-figure",
	"portable-product", "portable-fib", "portable-methods", "portable-maps", "portable-matrix",
	"loop-product", "loop-fib", "loop-methods", "loop-maps", "loop-matrix", "loop-short",
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	flag.Parse()
	var err error
	if job := os.Getenv(jobVariable); job != "" {
		err = doJob(job)
	} else if *calls {
		if err = installPeers(); err == nil {
			err = timeCalls(os.Stdout, flag.Args())
		}
	} else {
		err = runRows(flag.Args())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func runRows(patterns []string) error {
	chosen, err := choose(patterns)
	if err != nil {
		return err
	}
	if *list {
		for _, r := range chosen {
			fmt.Printf("%-32s %s, %s\n", r.name, r.title, r.data.title)
		}
		return nil
	}
	if err := installPeers(); err != nil {
		return err
	}
	var outcomes []outcome
	failures := 0
	for _, r := range chosen {
		o, err := runRow(r)
		if err != nil {
			log.Printf("%s failed: %v", r.name, err)
			failures++
			continue
		}
		log.Printf("%s: %s", r.name, o.brief())
		outcomes = append(outcomes, o)
	}
	report(os.Stdout, outcomes)
	if failures > 0 {
		return fmt.Errorf("%d of %d rows failed", failures, len(chosen))
	}
	return nil
}

func choose(patterns []string) ([]row, error) {
	switch {
	case len(patterns) > 0:
	case *list:
		return rows, nil
	case *growth:
		patterns = []string{"growth-*"}
	case *more:
		return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return strings.HasPrefix(r.name, "growth-") }), nil
	default:
		patterns = headlines
	}
	var chosen []row
	for _, pattern := range patterns {
		before := len(chosen)
		for _, r := range rows {
			if ok, _ := path.Match(pattern, r.name); ok { // a malformed pattern matches nothing
				chosen = append(chosen, r)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("no row is named %s; -list shows the names", pattern)
		}
	}
	return chosen, nil
}
