package display

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/eigenbook/eigenbook/display/internal/abridge"
	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// maxChoices is far more than a hand can pick from.
const maxChoices = 10_000

// Control sets one parameter of a function for [Interact], which reports any
// mistake in it. Its setters change it and return it, so they chain.
type Control struct {
	kind            lang.ControlKind
	name            string
	low, high, step float64
	values          []any
	labels          []string
	start           any
}

// Slider moves evenly from low to high: through whole numbers if its parameter
// is an integer, and otherwise in about a hundred round steps.
func Slider(name string, low, high float64) *Control {
	return &Control{kind: lang.Slider, name: name, low: low, high: high}
}

// LogSlider moves from low to high by equal factors. Both must be above zero.
func LogSlider(name string, low, high float64) *Control {
	return &Control{kind: lang.LogSlider, name: name, low: low, high: high}
}

// SliderOver moves through the given values, or those of one slice.
func SliderOver(name string, values ...any) *Control {
	return &Control{kind: lang.LabelSlider, name: name, values: spread(values)}
}

// Choice is a menu of the given values, or those of one slice.
func Choice(name string, values ...any) *Control {
	return &Control{kind: lang.Menu, name: name, values: spread(values)}
}

// Checkbox is a tick box for a bool.
func Checkbox(name string) *Control {
	return &Control{kind: lang.Checkbox, name: name, values: []any{false, true}}
}

func spread(values []any) []any {
	if len(values) == 1 {
		if list := reflect.ValueOf(values[0]); list.Kind() == reflect.Slice {
			return convert(list, reflect.Value.Interface)
		}
	}
	return slices.Clone(values)
}

// Start sets the value that the control has at first, and that the plain picture
// shows. The default is the lowest or first, and an unticked box.
func (c *Control) Start(value any) *Control {
	c.start = value
	return c
}

// Step sets the distance between the values of a [Slider].
func (c *Control) Step(step float64) *Control {
	c.step = step
	return c
}

// Labels names the values of a [Choice] or [SliderOver], which otherwise read as they print.
func (c *Control) Labels(names ...string) *Control {
	c.labels = slices.Clone(names)
	return c
}

// String says how the control is used.
func (c *Control) String() string {
	return fmt.Sprintf("Control %q: pass it to display.Interact", c.name)
}

// binding is a control that has been fitted to a parameter.
type binding struct {
	lang.Control
	argument func(value float64) reflect.Value
}

func (c *Control) bind(parameter reflect.Type) (binding, error) {
	isRange := c.kind == lang.Slider || c.kind == lang.LogSlider
	switch {
	case c.step != 0 && c.kind != lang.Slider:
		return binding{}, errors.New("only a Slider has a Step")
	case c.labels != nil && (isRange || c.kind == lang.Checkbox):
		return binding{}, errors.New("only a Choice or SliderOver has Labels")
	case isRange:
		return c.bindRange(parameter)
	}
	return c.bindList(parameter)
}

func (c *Control) bindRange(parameter reflect.Type) (binding, error) {
	if err := checkRange(c.low, c.high); err != nil {
		return binding{}, err
	}
	if c.kind == lang.LogSlider && c.low <= 0 {
		return binding{}, fmt.Errorf("it begins at %g, and a logarithmic slider must begin above zero", c.low)
	}
	if !(c.step >= 0 && c.step <= c.high-c.low) {
		return binding{}, fmt.Errorf("a step of %g does not fit from %g to %g", c.step, c.low, c.high)
	}
	b := binding{
		lang.Control{Kind: c.kind, Name: c.name, Value: c.low, Min: c.low, Max: c.high, Step: c.step},
		func(value float64) reflect.Value { return reflect.ValueOf(value).Convert(parameter) },
	}
	if c.start != nil {
		start, err := assign(c.start, reflect.TypeFor[float64]())
		if err != nil || !(c.low <= start.Float() && start.Float() <= c.high) {
			return binding{}, fmt.Errorf("it cannot start at %v: want a number from %g to %g", c.start, c.low, c.high)
		}
		b.Value = start.Float()
	}
	if !isNumber(parameter) {
		return binding{}, fmt.Errorf("a slider gives numbers, and the function takes a %v", parameter)
	}
	for _, number := range []float64{b.Min, b.Max, b.Step, b.Value} {
		if _, err := assign(number, parameter); err != nil {
			return binding{}, err
		}
	}
	whole := !reflect.Zero(parameter).CanFloat()
	switch {
	case whole && c.kind == lang.LogSlider:
		return SliderOver(c.name, logSteps(b.Min, b.Max, b.Value)).Start(b.Value).bindList(parameter)
	case whole:
		b.Kind, b.Step = lang.IntSlider, max(b.Step, 1)
	case b.Step == 0 && c.kind == lang.Slider:
		b.Step = chart.RoundStep((c.high - c.low) / 200)
	}
	return b, nil
}

// logSteps returns whole numbers from low to high that grow by about a tenth, and start.
func logSteps(low, high, start float64) []float64 {
	steps := []float64{low, start, high}
	for power := 1.0; power < high; power *= 10 {
		for _, tenths := range []float64{10, 11, 12, 14, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90} {
			if step := math.Floor(tenths * power / 10); low < step && step < high {
				steps = append(steps, step)
			}
		}
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

func (c *Control) bindList(parameter reflect.Type) (binding, error) {
	least := 1
	if c.kind == lang.LabelSlider {
		least = 2
	}
	if len(c.values) < least || len(c.values) > maxChoices {
		return binding{}, fmt.Errorf("it has %s; want %d to %d", count(len(c.values), "value"), least, maxChoices)
	}
	if c.labels != nil && len(c.labels) != len(c.values) {
		return binding{}, fmt.Errorf("%s for %s", count(len(c.labels), "label"), count(len(c.values), "value"))
	}
	arguments, labels := make([]reflect.Value, len(c.values)), c.labels
	for i, value := range c.values {
		var err error
		if arguments[i], err = assign(value, parameter); err != nil {
			return binding{}, err
		}
		if c.labels == nil {
			labels = append(labels, abridge.Sprint(arguments[i].Interface()))
		}
	}
	first := 0
	if c.start != nil {
		start, err := assign(c.start, parameter)
		first = slices.IndexFunc(arguments, func(v reflect.Value) bool { return err == nil && reflect.DeepEqual(v.Interface(), start.Interface()) })
		if first < 0 {
			return binding{}, fmt.Errorf("it cannot start at %v, which is not among its values", c.start)
		}
	}
	return binding{
		lang.Control{Kind: c.kind, Name: c.name, Value: float64(first), Max: float64(len(arguments) - 1), Labels: labels},
		func(index float64) reflect.Value { return arguments[int(index)] },
	}, nil
}

// assign gives a value a type, as Go would if the value were a constant.
func assign(value any, to reflect.Type) (reflect.Value, error) {
	switch v := reflect.ValueOf(value); {
	case value == nil:
	case v.Type().AssignableTo(to) || v.Kind() == to.Kind() && v.CanConvert(to):
		return v.Convert(to), nil
	case isNumber(v.Type()) && isNumber(to):
		converted, float := v.Convert(to), reflect.TypeFor[float64]()
		if converted.CanFloat() || converted.Convert(float).Float() == v.Convert(float).Float() {
			return converted, nil
		}
	}
	return reflect.Value{}, fmt.Errorf("the function's %v cannot hold the value %s", to, abridge.Sprint(value))
}

func isNumber(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Float64 }
