package display

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// panelOf returns the panel that Interact publishes where there can be controls.
func panelOf(t *testing.T, function any, controls ...*Control) *lang.Panel {
	t.Helper()
	out := &panelCatcher{}
	ctx := WithCaller(WithFrontend(t.Context(), out), func(ctx context.Context, out lang.Frontend, f func(context.Context) error) error {
		return f(WithFrontend(ctx, out))
	})
	if err := InteractContext(ctx, function, controls...); err != nil {
		t.Fatal(err)
	}
	return out.panel
}

type panelCatcher struct {
	recorder
	panel *lang.Panel
}

func (c *panelCatcher) Display(b lang.Bundle, _ string) { c.panel = b[0].Panel }

func TestControlsSuitTheirParameters(t *testing.T) {
	panel := panelOf(t, func(a int, b, c float64, d uint8, e float32, f time.Month, g bool) string {
		return fmt.Sprint(a, b, c, d, e, f, g)
	},
		Slider("a", 1, 9).Start(3), Slider("b", 0, 1), LogSlider("c", 0.1, 10).Start(2), LogSlider("d", 8, 15).Start(13),
		SliderOver("e", []float64{0.1, 2}).Labels("low", "high"), Choice("f", time.May, 6).Start(time.June), Checkbox("g").Start(true))
	want := []lang.Control{
		{Kind: lang.IntSlider, Name: "a", Value: 3, Min: 1, Max: 9, Step: 1},
		{Kind: lang.Slider, Name: "b", Max: 1, Step: 0.005},
		{Kind: lang.LogSlider, Name: "c", Value: 2, Min: 0.1, Max: 10},
		{Kind: lang.LabelSlider, Name: "d", Value: 5, Max: 7, Labels: strings.Fields("8 9 10 11 12 13 14 15")},
		{Kind: lang.LabelSlider, Name: "e", Max: 1, Labels: []string{"low", "high"}},
		{Kind: lang.Menu, Name: "f", Value: 1, Max: 1, Labels: []string{"May", "June"}},
		{Kind: lang.Checkbox, Name: "g", Value: 1, Max: 1, Labels: []string{"false", "true"}},
	}
	if !reflect.DeepEqual(panel.Controls, want) {
		t.Errorf("%+v", panel.Controls)
	}
	out := &recorder{}
	if err := panel.Run(t.Context(), []float64{9, 0.5, 0.25, 1, 0, 0, 0}, out); err != nil || out.events[0].text != "9 0.5 0.25 9 0.1 May false" {
		t.Error(out.events, err)
	}
}

func TestWithoutControlsTheFunctionRunsOnce(t *testing.T) {
	ctx, out := record(t.Context())
	failure := errors.New("too many")
	function := func(k int) (int, *Figure, error) {
		if k > 5 {
			return 0, nil, failure
		}
		return k * k, nil, nil
	}
	if err := InteractContext(ctx, function, Slider("k", 1, 9).Start(4)); err != nil || !slices.Equal(out.events, []event{{"display", "", "16"}}) {
		t.Error(out.events, err)
	}
	if err := InteractContext(ctx, function, Choice("k", 7)); !errors.Is(err, failure) {
		t.Error(err)
	}
}

func TestInteractMistakes(t *testing.T) {
	ofInt, ofFloat := func(int) {}, func(float64) {}
	for want, err := range map[string]error{
		"must be a function":                 Interact(nil),
		"cannot be variadic":                 Interact(func(...int) {}, Slider("k", 1, 2)),
		"0 controls for a function of 1":     Interact(ofInt),
		"control 0 is nil":                   Interact(ofInt, nil),
		`control "k": got 2 to 1`:            Interact(ofInt, Slider("k", 2, 1)),
		"got NaN to 1":                       Interact(ofFloat, Slider("k", math.NaN(), 1)),
		"int cannot hold the value 0.5":      Interact(ofInt, Slider("k", 0.5, 2)),
		"uint8 cannot hold the value -1":     Interact(func(uint8) {}, Choice("k", -1)),
		"int cannot hold the value one":      Interact(ofInt, Choice("k", "one")),
		"int cannot hold the value false":    Interact(ofInt, Checkbox("k")),
		"the function takes a string":        Interact(func(string) {}, Slider("k", 1, 2)),
		"must begin above zero":              Interact(ofFloat, LogSlider("k", 0, 1)),
		"cannot start at 3: want a number":   Interact(ofInt, Slider("k", 1, 2).Start(3)),
		"cannot start at 3, which is not":    Interact(ofInt, Choice("k", 1, 2).Start(3)),
		"a step of -1":                       Interact(ofInt, Slider("k", 1, 2).Step(-1)),
		"it has 0 values":                    Interact(ofInt, Choice("k", []int{})),
		"it has 1 value; want 2":             Interact(ofInt, SliderOver("k", 1)),
		"1 label for 2 values":               Interact(ofInt, Choice("k", 1, 2).Labels("a")),
		"only a Slider has a Step":           Interact(ofInt, Choice("k", 1).Step(1)),
		"only a Choice or SliderOver has La": Interact(ofInt, Slider("k", 1, 2).Labels("a")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
