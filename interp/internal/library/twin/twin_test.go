package twin

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	twinerrors "github.com/eigenbook/eigenbook/interp/internal/library/twin/errors"
	twiniter "github.com/eigenbook/eigenbook/interp/internal/library/twin/iter"
	twinmaps "github.com/eigenbook/eigenbook/interp/internal/library/twin/maps"
	twinrand "github.com/eigenbook/eigenbook/interp/internal/library/twin/rand"
	twinreflect "github.com/eigenbook/eigenbook/interp/internal/library/twin/reflect"
	twinsync "github.com/eigenbook/eigenbook/interp/internal/library/twin/sync"
)

// outcome runs f on a goroutine, and says what it logged and how it ended.
func outcome(f func(log func(...any))) (text string) {
	var done sync.WaitGroup
	done.Go(func() {
		defer func() { text += fmt.Sprint("recovered ", recover()) }()
		f(func(values ...any) { text += fmt.Sprintln(values...) })
		text += "returned, "
	})
	done.Wait()
	return text
}

func TestPullActsAsTheOriginal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		length, ending, stopAt := random.IntN(4), random.IntN(3), random.IntN(6)
		run := func(pull func(iter.Seq2[int, int]) (func() (int, int, bool), func())) string {
			return outcome(func(log func(...any)) {
				next, stop := pull(func(yield func(int, int) bool) {
					for i := range length {
						log("yield", i, yield(i+1, -i))
					}
					[]func(){func() {}, runtime.Goexit, func() { panic("boom") }}[ending]()
				})
				for i := range 6 {
					if i == stopAt {
						stop()
					}
					log(next())
				}
				stop()
			})
		}
		if got, want := run(twiniter.Pull2), run(iter.Pull2); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	}
	next, stop := twiniter.Pull(slices.Values([]string{"a"}))
	defer stop()
	if got := fmt.Sprint(next()) + fmt.Sprint(next()); got != "atruefalse" {
		t.Errorf("got %q", got)
	}
}

func TestSmallTwinsActAsTheOriginals(t *testing.T) {
	same := func(name string, got, want any) {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	both := func(values ...any) []any { return values }
	for _, m := range []map[int]int{nil, {}, {1: 2}} {
		same("Clone", twinmaps.Clone(m), maps.Clone(m))
	}
	for _, err := range []error{nil, fs.ErrExist, fmt.Errorf("%w", errors.Join(fs.ErrExist, &fs.PathError{Op: "x"}))} {
		same("AsType", both(twinerrors.AsType[*fs.PathError](err)), both(errors.AsType[*fs.PathError](err)))
	}
	same("TypeFor", twinreflect.TypeFor[error](), reflect.TypeFor[error]())
	for _, v := range []reflect.Value{{}, reflect.ValueOf(1), reflect.ValueOf(""), reflect.ValueOf(struct{ n int }{}).Field(0)} {
		same("TypeAssert", outcome(func(log func(...any)) { log(twinreflect.TypeAssert[int](v)) }),
			outcome(func(log func(...any)) { log(reflect.TypeAssert[int](v)) }))
	}
	for _, n := range []int8{-1, 0, 1} {
		same("N", outcome(func(log func(...any)) { log(twinrand.N(n)) }), outcome(func(log func(...any)) { log(rand.N(n)) }))
	}
	calls := 0
	one := twinsync.OnceValue(func() int { calls++; return calls })
	two := twinsync.OnceValues(func() (int, bool) { calls++; return calls, true })
	same("OnceValue", both(one(), one(), both(two()), both(two())), both(1, 1, both(2, true), both(2, true)))
}
