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
