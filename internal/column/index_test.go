package column

import (
	"math/rand/v2"
	"testing"
)

func TestBuilderCodesAsAMapWould(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var b Builder
	want := map[string]int32{"": 0}
	for range 20000 {
		// Whatever follows a value in its buffer, and zeros in it, must not matter.
		buffer := make([]byte, random.IntN(24))
		for i := range buffer {
			buffer[i] = "\x00\x00\x00\x00\x00a\x0f"[random.IntN(7)]
		}
		text := buffer[:random.IntN(len(buffer)+1)]
		if got := b.Known(text); got != want[string(text)] {
			t.Fatalf("%q is known as %d, want %d", text, got, want[string(text)])
		}
		if _, seen := want[string(text)]; !seen {
			want[string(text)] = int32(len(want))
		}
		if got := b.CodeOfBytes(text); got != want[string(text)] || b.Code(string(text)) != got {
			t.Fatalf("%q has the code %d, want %d", text, got, want[string(text)])
		}
	}
}
