package main

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

func primes(yield func(int) bool) {
	defer fmt.Println("primes stopped")
next:
	for n := 2; ; n++ {
		for d := 2; d*d <= n; d++ {
			if n%d == 0 {
				continue next
			}
		}
		if !yield(n) {
			return
		}
	}
}

func Zip[A, B any](a iter.Seq[A], b iter.Seq[B]) iter.Seq2[A, B] {
	return func(yield func(A, B) bool) {
		next, stop := iter.Pull(b)
		defer stop()
		for x := range a {
			if y, ok := next(); !ok || !yield(x, y) {
				return
			}
		}
	}
}

func find() (s string) {
	for w, p := range Zip(strings.SplitSeq("a b c d", " "), primes) {
		defer func() { s += w }()
		if p > 4 {
			return "at "
		}
	}
	return "none"
}

func main() {
	fmt.Println(find())

	for chunk, p := range Zip(slices.Chunk([]byte("abcde"), 2), primes) {
		fmt.Printf("%s %d\n", chunk, p)
	}
}
