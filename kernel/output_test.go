package kernel

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eigenbook/eigenbook/kernel/internal/fake"
	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

func TestCharactersSurviveAnySplit(t *testing.T) {
	c := start(t)
	long := strings.Repeat("主😀é", 20_000)
	c.fake.Custom = func(_ context.Context, out lang.Frontend) {
		for _, b := range []byte("主😀") {
			out.Write(lang.Stdout, []byte{b})
			out.Display(fake.Text("forces a new message"), "")
		}
		out.Write(lang.Stdout, []byte(long+"\xe4"))
	}
	if got := streamText(c.untilIdle(c.execute("custom")), "stdout"); got != "主😀"+long+"\uFFFD" {
		t.Errorf("got %.40q…, %d bytes", got, len(got))
	}
}

func TestFloodsAreCoalesced(t *testing.T) {
	c := start(t)
	const lines = 20_000
	var want strings.Builder
	for i := range lines {
		fmt.Fprintln(&want, i)
	}
	c.fake.Custom = func(_ context.Context, out lang.Frontend) {
		out.Display(fake.Text("start"), "bar")
		for i := range lines {
			out.Write(lang.Stdout, fmt.Appendln(nil, i))
			out.Write(lang.Stderr, fmt.Appendln(nil, i))
			out.Update(fake.Text(strconv.Itoa(i)), "bar")
		}
	}
	published := c.untilIdle(c.execute("custom"))
	if streamText(published, "stdout") != want.String() || streamText(published, "stderr") != want.String() {
		t.Error("text was lost or reordered")
	}
	if last := published[len(published)-1]; !strings.Contains(last.content, `"19999"`) {
		t.Errorf("the last update is %s", last)
	}
	if len(published) > lines/4 {
		t.Errorf("%d calls became %d messages", 3*lines, len(published))
	}
}

// The limits are those of jupyter_server's ZMQChannelsWebsocketConnection.
func TestPacerKeepsWithinTheServersLimits(t *testing.T) {
	const window, mostBytes, mostMessages = 3 * time.Second, 3_000_000, 3000
	for _, largest := range []int{10, 2000, 6 * 2 * flushBytes} {
		synctest.Test(t, func(t *testing.T) {
			type sent struct {
				at   time.Time
				size int
			}
			var p pacer
			var recent []sent
			random := rand.New(rand.NewPCG(1, 2))
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			frame := make([]byte, largest)
			for size := 1; p.admit(ctx, kindStream, [][]byte{frame[:size]}); size = random.IntN(largest) {
				recent = append(recent, sent{time.Now(), size})
				for time.Since(recent[0].at) > window {
					recent = recent[1:]
				}
				total := 0
				for _, s := range recent {
					total += s.size
				}
				if total > mostBytes || len(recent) > mostMessages {
					t.Fatalf("%d messages and %d bytes in one window", len(recent), total)
				}
			}
		})
	}
}

func TestInterruptIsNotStuckBehindAFlood(t *testing.T) {
	c := start(t)
	c.fake.Custom = func(_ context.Context, out lang.Frontend) {
		for range 100 { // 100 s at the kernel's pace
			out.Write(lang.Stdout, bytes.Repeat([]byte("x"), programLimit.bytes/2))
			out.Clear(true)
		}
	}
	id := c.execute("custom")
	c.expect(c.iopub, id, busy, input, "stream …")
	c.send(c.control, "interrupt_request", "{}")
	published := c.untilIdle(id)
	c.expect(c.shell, id, interrupted)
	if note := streamText(published, "stderr"); !strings.Contains(note, "left out") {
		t.Errorf("the note on the missing output is %q", note)
	}
}

func TestInterruptIsNotStuckBehindAStalledSubscriber(t *testing.T) {
	ownCache(t)
	c := start(t) // which never reads its subscription
	full := make(chan struct{})
	c.fake.Custom = func(ctx context.Context, out lang.Frontend) {
		out.Display(lang.Bundle{{MIME: "text/plain", Data: bytes.Repeat([]byte("x"), 12<<20)}}, "")
		time.Sleep(2 * flushDelay)
		close(full)
		for ctx.Err() == nil {
			out.Write(lang.Stdout, []byte("more\n"))
		}
	}
	id := c.execute("custom")
	<-full
	time.Sleep(4 * flushDelay)
	c.expect(c.control, c.send(c.control, "interrupt_request", "{}"), "interrupt_reply …")
	c.expect(c.shell, id, interrupted)
	c.untilIdle(id) // Had the kernel waited for the eviction, this would fail.
}

// screen is what a client shows after a batch: a model for compact.
func screen(b batch) (shown []string) {
	var outputs []item
	elsewhere := map[string]format.Rich{}
	clearPending := false
	for _, it := range b {
		switch {
		case it.kind == kindUpdate:
			elsewhere[it.id] = it.rich
			for i := range outputs {
				if outputs[i].id == it.id {
					outputs[i].rich = it.rich
				}
			}
		case it.kind == kindClear && it.wait:
			clearPending = true
		case it.kind == kindClear:
			outputs, clearPending = nil, false
		case clearPending:
			outputs, clearPending = []item{it}, false
		default:
			outputs = append(outputs, it)
		}
	}
	text := map[lang.Stream]string{}
	for _, it := range outputs {
		if it.kind == kindStream {
			text[it.stream] += string(it.text)
		} else {
			shown = append(shown, fmt.Sprint(text, it.rich))
		}
	}
	return append(shown, fmt.Sprint(text, elsewhere, clearPending))
}

func TestCompactingLeavesTheSameScreen(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		var b batch
		for i := range random.IntN(12) {
			text := strconv.Itoa(i)
			rich := format.NewRich(fake.Text(text))
			b = b.add([]item{
				{kind: kindStream, stream: lang.Stdout, text: []byte(text)},
				{kind: kindStream, stream: lang.Stderr, text: []byte(text)},
				{kind: kindDisplay, rich: rich},
				{kind: kindDisplay, rich: rich, id: "a"},
				{kind: kindUpdate, rich: rich, id: "a"},
				{kind: kindUpdate, rich: rich, id: "b"},
				{kind: kindClear, wait: true},
				{kind: kindClear},
			}[random.IntN(8)])
		}
		want := screen(b)
		if got := screen(slices.Clone(b).compact()); !reflect.DeepEqual(got, want) {
			t.Fatalf("%v\nshows %q\nbut compacted %q", b, want, got)
		}
	}
}
