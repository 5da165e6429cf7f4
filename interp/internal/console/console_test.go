package console

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// transcript records a cell's output, with each other call as a <tag>.
type transcript struct {
	mu      sync.Mutex
	text    bytes.Buffer
	answers []string      // for Input, which then fails
	patient bool          // Input waits instead of failing
	gate    chan struct{} // if set, Write waits for it
}

func (r *transcript) Write(_ lang.Stream, text []byte) {
	if r.gate != nil {
		<-r.gate
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.text.Write(text)
}
func (r *transcript) Display(lang.Bundle, string) { r.Write("", []byte("<display>")) }
func (r *transcript) Update(lang.Bundle, string)  { r.Write("", []byte("<update>")) }
func (r *transcript) Clear(bool)                  { r.Write("", []byte("<clear>")) }

func (r *transcript) Input(ctx context.Context, _ string) (string, error) {
	r.Write("", []byte("<input>"))
	if len(r.answers) == 0 {
		if r.patient {
			<-ctx.Done()
		}
		return "", errors.New("no input")
	}
	line := r.answers[0]
	r.answers = r.answers[1:]
	return line, nil
}

func (r *transcript) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

func (r *transcript) await(want string) {
	for !strings.Contains(r.String(), want) {
		time.Sleep(time.Millisecond)
	}
}

func open(t testing.TB) *Console {
	c, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func install(t *testing.T) *Console {
	c := open(t)
	t.Cleanup(c.Install())
	return c
}

// run runs body as a cell and checks its transcript.
func run(t *testing.T, c *Console, out *transcript, want string, body func(lang.Frontend)) {
	t.Helper()
	ordered, detach := c.Attach(t.Context(), out)
	body(ordered)
	detach()
	ordered.Clear(false)
	if got := out.String(); got != want {
		t.Errorf("got %.200q (%d bytes), want %.200q (%d bytes)", got, len(got), want, len(want))
	}
}

func TestCallsKeepTheirPlaceInTheText(t *testing.T) {
	c := install(t)
	out := new(transcript)
	run(t, c, out, "a<display>b\n<update>cd<clear>e", func(f lang.Frontend) {
		fmt.Print("a")
		out.await("a") // arrives with no flush
		f.Display(nil, "")
		log.New(log.Writer(), "", 0).Print("b")
		f.Update(nil, "")
		fmt.Fprint(os.Stderr, "c")
		f.Write(lang.Stdout, []byte("d"))
		f.Clear(false)
		fmt.Print("e")
	})
}

func TestAnyBytesSurviveFlushes(t *testing.T) {
	c := install(t)
	random := rand.New(rand.NewPCG(1, 2))
	var pieces [][]byte
	for range 300 {
		piece := bytes.Repeat([]byte{byte(random.Uint32())}, random.IntN(1<<random.IntN(18)))
		pieces = append(pieces, append(piece, marker[:random.IntN(len(marker)/2)]...))
	}
	run(t, c, new(transcript), string(bytes.Join(pieces, []byte("<clear>")))+"<clear>", func(f lang.Frontend) {
		for _, piece := range pieces {
			os.Stdout.Write(piece)
			f.Clear(false)
		}
	})
}

func TestMarkerSplitBetweenReads(t *testing.T) {
	c := install(t)
	run(t, c, new(transcript), "ab", func(lang.Frontend) {
		pipe := c.outputs[0].pipe
		pipe.expecting.Store(true)
		fmt.Printf("a%s", marker[:5])
		time.Sleep(20 * time.Millisecond)
		fmt.Printf("%sb", marker[5:])
		<-pipe.arrived
	})
}

func TestOutputBetweenCells(t *testing.T) {
	c := install(t)
	fmt.Print("late ")
	run(t, c, new(transcript), "late now", func(lang.Frontend) { fmt.Print("now") })

	fmt.Print(strings.Repeat("x", backlogBytes+1_000_000))
	c.flush()
	want := strings.Repeat("x", backlogBytes) + "\n[1000000 more bytes were written between cells, and are not shown]\n"
	run(t, c, new(transcript), want, func(lang.Frontend) {})
}

func TestInterruptReleasesWriters(t *testing.T) {
	c := install(t)
	ctx, interrupt := context.WithCancel(t.Context())
	stuck := &transcript{gate: make(chan struct{})}
	ordered, detach := c.Attach(ctx, stuck)
	time.AfterFunc(50*time.Millisecond, interrupt)
	os.Stdout.Write(make([]byte, 20<<20))
	ordered.Display(nil, "")
	close(stuck.gate)
	detach()
	run(t, c, new(transcript), "next", func(lang.Frontend) { fmt.Print("next") })
}

func TestInputOnDemand(t *testing.T) {
	c := install(t)
	lines := bufio.NewReader(os.Stdin)
	run(t, c, &transcript{answers: []string{"3 4", "5 unread"}}, "n? <input><input>12", func(lang.Frontend) {
		var a, b, c int
		fmt.Print("n? ")
		_, _ = fmt.Scan(&a, &b, &c)
		fmt.Print(a + b + c)
		time.Sleep(200 * time.Millisecond) // nobody reads, so nobody is asked
	})
	run(t, c, &transcript{answers: []string{"主成分"}}, "<input><input>主成分\n", func(lang.Frontend) {
		all, _ := io.ReadAll(lines)
		fmt.Print(string(all))
	})
	long := strings.Repeat("y", 1<<20)
	run(t, c, &transcript{answers: []string{long}}, "<input>y", func(lang.Frontend) {
		first, _ := lines.ReadByte()
		fmt.Printf("%c", first)
	})
}

func TestInterruptGivesEOF(t *testing.T) {
	c := install(t)
	for _, early := range []bool{true, false} {
		ctx, interrupt := context.WithCancel(t.Context())
		out := &transcript{patient: true}
		_, detach := c.Attach(ctx, out)
		go func() {
			if !early {
				out.await("<input>")
			}
			interrupt()
		}()
		if _, err := os.Stdin.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("got %v, want EOF", err)
		}
		detach()
		run(t, c, &transcript{answers: []string{"again"}}, "<input>again", func(lang.Frontend) {
			var word string
			_, _ = fmt.Scan(&word)
			fmt.Print(word)
		})
	}
}

func TestClosedStreamsReopen(t *testing.T) {
	c := install(t)
	held := os.Stdout
	run(t, c, new(transcript), "bye", func(lang.Frontend) {
		fmt.Print("bye")
		os.Stdout.Close()
		os.Stdin.Close()
	})
	run(t, c, &transcript{answers: []string{"7"}}, "<input>7", func(lang.Frontend) {
		var n int
		_, _ = fmt.Scan(&n)
		fmt.Fprint(held, n)
	})
}

func BenchmarkEmptyCell(b *testing.B) {
	c := open(b)
	for b.Loop() {
		_, detach := c.Attach(b.Context(), new(transcript))
		detach()
	}
}
