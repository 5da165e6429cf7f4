package widget

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"golang.org/x/text/width"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// controlState returns the model of a control, and the attribute that holds its value.
func controlState(c lang.Control) (s state, attribute string) {
	class, s, attribute := "", state{"description": c.Name, "continuous_update": true, "behavior": "snap"}, "value"
	switch c.Kind {
	case lang.Slider:
		class, s["min"], s["max"], s["step"], s["readout_format"] = "FloatSlider", c.Min, c.Max, c.Step, ".8~g"
	case lang.IntSlider:
		class, s["min"], s["max"], s["step"] = "IntSlider", c.Min, c.Max, c.Step
	case lang.LogSlider: // With a step, the handle would jump from its first value to the nearest.
		class, s["min"], s["max"], s["step"], s["readout_format"] = "FloatLogSlider", math.Log10(c.Min), math.Log10(c.Max), nil, ".3~g"
	case lang.LabelSlider:
		class, s["_options_labels"], attribute = "SelectionSlider", c.Labels, "index"
	case lang.Menu:
		class, s, attribute = "Dropdown", state{"description": c.Name, "_options_labels": c.Labels}, "index"
	case lang.Checkbox:
		class, s = "Checkbox", state{"description": c.Name}
	}
	s[attribute] = wireValue(c, c.Value)
	return controlsModule.state(class, s), attribute
}

func wireValue(c lang.Control, value float64) any {
	if c.Kind == lang.Checkbox {
		return value == 1
	}
	return value
}

// readValue checks a value from a client, and takes off the rounding errors of
// the slider's arithmetic.
func readValue(c lang.Control, raw json.RawMessage) (value float64, ok bool) {
	if c.Kind == lang.Checkbox {
		value, ok = map[string]float64{"false": 0, "true": 1}[string(raw)]
		return value, ok
	}
	value, err := strconv.ParseFloat(string(raw), 64)
	if err != nil {
		return 0, false
	}
	if c.Kind != lang.Slider && c.Kind != lang.LogSlider {
		return value, value == math.Trunc(value) && c.Min <= value && value <= c.Max
	}
	value = significant(value, 12)
	if c.Kind == lang.Slider && math.Abs(value) < c.Step/1e9 {
		value = 0
	}
	if value < significant(c.Min, 12) || value > significant(c.Max, 12) {
		return 0, false
	}
	if value == significant(c.Value, 12) { // A slider reports its first value as it appears.
		return c.Value, true
	}
	if c.Kind == lang.LogSlider { // as its readout has it
		value = significant(value, 3)
	}
	return max(c.Min, min(value, c.Max)), true
}

func significant(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return rounded
}

// controlLooks returns a style and a layout that line controls up, with room
// for the longest name.
func controlLooks(controls []lang.Control) (style, layout state) {
	longest := 0.0
	for _, c := range controls {
		if c.Kind != lang.Checkbox { // whose name follows the box
			longest = max(longest, ems(c.Name))
		}
	}
	style = controlsModule.state("DescriptionStyle", state{
		"_view_module": baseModule.name, "_view_name": "StyleView", "description_width": fmt.Sprintf("%.1fem", longest+0.5),
	})
	return style, baseModule.state("Layout", state{"width": fmt.Sprintf("%.1fem", longest+28), "max_width": "98%"})
}

// ems is a generous guess at the width of text.
func ems(text string) (total float64) {
	for _, r := range text {
		if total += 0.65; width.LookupRune(r).Kind() == width.EastAsianWide {
			total += 0.4
		}
	}
	return total
}
