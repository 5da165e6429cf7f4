package main

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"strings"
)

type Tree[K cmp.Ordered, V any] struct {
	left, right *Tree[K, V]
	key         K
	val         V
}

func (t *Tree[K, V]) Put(k K, v V) *Tree[K, V] {
	switch {
	case t == nil:
		return &Tree[K, V]{key: k, val: v}
	case k < t.key:
		t.left = t.left.Put(k, v)
	case k > t.key:
		t.right = t.right.Put(k, v)
	default:
		t.val = v
	}
	return t
}

func (t *Tree[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		if t == nil {
			return
		}
		for k, v := range t.left.All() {
			if !yield(k, v) {
				return
			}
		}
		if !yield(t.key, t.val) {
			return
		}
		for k, v := range t.right.All() {
			if !yield(k, v) {
				return
			}
		}
	}
}

type span struct{ from, to int }

func main() {
	var t *Tree[string, span]
	for i, w := range strings.Fields("the quick brown fox jumps over the dog") {
		t = t.Put(w, span{i, i + len(w)})
	}

	for k, v := range t.All() {
		if k > "p" {
			break
		}
		fmt.Printf("%s=%+v ", k, v)
	}
	fmt.Printf("%T %v\n", t, maps.Collect(t.All()))
}
