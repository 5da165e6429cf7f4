package ranking

import (
	"math/rand/v2"
	"testing"
)

func TestSelectLeast(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for n := 1; n < 200; n++ {
		c, k := make([]Key, n), r.IntN(n+1)
		for i, v := range r.Perm(n) {
			c[i] = Key(v)
		}
		SelectLeast(c, k)
		for i, v := range c {
			if (i < k) != (int(v) < k) {
				t.Fatalf("the least %d are not first in %v", k, c)
			}
		}
	}
}

func TestSort(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for n := 0; n < 1500; n += 1 + n/8 {
		keys := make([]Key, n)
		for i, v := range r.Perm(n) {
			keys[i] = Key(v)
		}
		Sort(keys)
		for i, key := range keys {
			if int(key) != i {
				t.Fatalf("%d keys are sorted as %v", n, keys)
			}
		}
	}
}
