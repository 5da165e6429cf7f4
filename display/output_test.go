package display

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eigenbook/eigenbook/internal/progress"
)

func TestShowPublishesInOrderUntilAnError(t *testing.T) {
	ctx, out := record(t.Context())
	err := ShowContext(ctx, 1, "two", Scatter(nil, nil), 4)
	ClearContext(ctx)
	if want := []event{{"display", "", "1"}, {"display", "", "two"}, {kind: "clear"}}; err == nil || !slices.Equal(out.events, want) {
		t.Errorf("got %v, %v", out.events, err)
	}
}

func TestNothingIsPublishedAfterAnInterrupt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		ctx, out := record(ctx)
		cancel()
		if err := ShowContext(ctx, 1); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		Progress("", 1).StepContext(ctx)
		ClearContext(ctx)
		fit(ctx, "fit", 10, time.Second)
		if len(out.events) > 0 {
			t.Error(out.events)
		}
	})
}

func TestLiveOutputIsReplacedFromAnyCell(t *testing.T) {
	first, firstOut := record(t.Context())
	second, secondOut := record(t.Context())
	live := Live()
	if err := errors.Join(live.UpdateContext(first, "a"), Live().UpdateContext(first, "other"), live.UpdateContext(second, "b")); err != nil {
		t.Fatal(err)
	}
	id := firstOut.events[0].id
	if id == "" || id == firstOut.events[1].id || firstOut.events[0].kind != "display" || !slices.Equal(secondOut.events, []event{{"update", id, "b"}}) {
		t.Error(firstOut.events, secondOut.events)
	}
}

// checkOneBar requires one display and then only updates of it, the last of
// which contains the given text.
func checkOneBar(t *testing.T, events []event, most int, last string) {
	t.Helper()
	if len(events) == 0 || len(events) > most || !strings.Contains(events[len(events)-1].text, last) {
		t.Fatalf("want at most %d events that end in %q, got %v", most, last, events)
	}
	for i, e := range events {
		if e.id == "" || e.id != events[0].id || (e.kind == "display") != (i == 0) {
			t.Fatalf("event %d of %v", i, events)
		}
	}
}

func TestBarIsThrottledAndEndsFull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, out := record(t.Context())
		bar := Progress("rows", 4000)
		var workers sync.WaitGroup
		for range 4 {
			workers.Go(func() {
				for range 1000 {
					time.Sleep(time.Millisecond)
					bar.StepContext(ctx)
				}
			})
		}
		workers.Wait()
		checkOneBar(t, out.events, 12, "4000/4000")
	})
}

func TestBarEndsEarly(t *testing.T) {
	ctx, out := record(t.Context())
	bar := Progress("rows", 0)
	bar.StepContext(ctx)
	bar.StepContext(ctx)
	bar.DoneContext(ctx)
	checkOneBar(t, out.events, 3, "2/2")
}

// fit reports a stage's steps evenly over a length of time.
func fit(ctx context.Context, stage string, steps int, length time.Duration) {
	for step := range steps {
		time.Sleep(length / time.Duration(steps))
		_ = progress.Report(ctx, stage, step+1, steps)
	}
}

func TestSlowFitShowsOneBar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, out := record(t.Context())
		fit(ctx, "neighbours", 100, 400*time.Millisecond)
		if len(out.events) > 0 {
			t.Fatal("shown too early:", out.events)
		}
		fit(ctx, "layout", 1000, 400*time.Millisecond)
		checkOneBar(t, out.events, 5, "layout [####################] 1000/1000")
		fit(ctx, "layout", 1000, 2*time.Second)
		checkOneBar(t, out.events, 22, "1000/1000")
		EndProgress(ctx)
		if last := out.events[len(out.events)-1]; last != (event{"spent", out.events[0].id, "layout: ended after 2s"}) {
			t.Error("the bar stays:", last)
		}
	})
}

func TestInterruptedBarsMakeNoForecast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		ctx, out := record(ctx)
		bar := Progress("rows", 4)
		time.Sleep(2 * time.Second)
		bar.StepContext(ctx)
		for step := range 4 {
			_ = progress.Report(ctx, "layout", step+1, 100)
			time.Sleep(time.Second)
		}
		if !strings.HasSuffix(out.events[0].text, "6s left") {
			t.Error(out.events[0])
		}
		cancel()
		EndProgress(ctx)
		want := []event{
			{"spent", out.events[1].id, "layout: interrupted after 3s"},
			{"update", out.events[0].id, "rows [#####---------------] 1/4, 6s, interrupted"},
		}
		if got := out.events[len(out.events)-2:]; !slices.Equal(got, want) {
			t.Error(got)
		}
	})
}

func TestQuickFitsShowNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, out := record(t.Context())
		time.Sleep(time.Minute)
		for range 50 {
			fit(ctx, "neighbours", 10, 100*time.Millisecond)
			fit(ctx, "layout", 10, 100*time.Millisecond)
		}
		time.Sleep(time.Minute)
		fit(ctx, "another method", 10, 100*time.Millisecond)
		EndProgress(ctx)
		if len(out.events) > 0 {
			t.Error(out.events)
		}
	})
}
