package abridge

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

type node struct {
	name string
	next *node
	more []any
}

type summary struct{ values []int }

func (s summary) String() string { return fmt.Sprint(len(s.values), " values") }

func TestOrdinaryValuesPrintAsFmtDoes(t *testing.T) {
	ring := &node{name: "ring"}
	ring.next = ring
	for _, v := range []any{
		nil, 1.5, "text", []byte("ab"), [2]bool{}, map[string][]int{"b": {1}, "a": nil}, ring, *ring, new(int),
		(*node)(nil), time.Second, errors.New("e"), make([]int, 1000), summary{make([]int, 1e6)}, []any{nil, ring, 2i},
	} {
		if got, want := Sprint(v), fmt.Sprint(v); got != want {
			t.Errorf("%T: got %.80q, want %.80q", v, got, want)
		}
	}
}

func TestHugeAndCyclicValuesKeepTheirEnds(t *testing.T) {
	list, table := make([]int, 1e5), map[int]bool{}
	for i := range list {
		list[i], table[i] = i, true
	}
	self := map[any]any{math.NaN(): 1}
	self["me"] = self
	loop := &node{name: "loop", more: []any{time.Second, nil}}
	loop.more[1] = loop.more
	for _, c := range []struct {
		value any
		want  string
	}{
		{list, "[0 1 2 3 4 … 99990 more … 99995 99996 99997 99998 99999]"},
		{table, "map[0:true 1:true 2:true 3:true 4:true … 99990 more … 99995:true 99996:true 99997:true 99998:true 99999:true]"},
		{self, "map[NaN:1 me:<cycle>]"},
		{loop, "&{loop <nil> [1000000000 <cycle>]}"}, // fmt calls no methods in unexported fields
	} {
		if got := Sprint(c.value); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOutputIsBounded(t *testing.T) {
	var doubling, deep any = "x", "x"
	for range 100 {
		doubling = []any{doubling, doubling, doubling, doubling, doubling, doubling}
	}
	for range 100_000 {
		deep = []any{deep}
	}
	long := strings.Repeat("方", 1e6)
	for i, v := range []any{doubling, deep, long, []string{long, long}, errors.New(long)} {
		if got := Sprint(v); len(got) > maxBytes || !utf8.ValidString(got) || !strings.Contains(got, "…") {
			t.Errorf("value %d: %d bytes: %.80q", i, len(got), got)
		}
	}
}
