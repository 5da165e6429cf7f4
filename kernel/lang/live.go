package lang

import "context"

// Scene is the description from which a script in the browser draws a picture
// that answers the mouse.
type Scene struct {
	// Script is an anywidget module. It sends a custom message once it has loaded.
	Script string
	// Description is JSON, and Arrays holds the bulk that goes with it.
	Description []byte
	Arrays      map[string][]byte
	// Selected has a bit for each row, the lowest first. Select is told when
	// the reader changes it.
	Rows     int
	Selected []byte
	Select   func(selected []byte)
}

// Panel is a function with a control for each of its parameters.
type Panel struct {
	Controls []Control
	// Run shows the function's result for the controls' values. It counts as a
	// call of the Interpreter, so it waits until no other is under way.
	Run func(ctx context.Context, values []float64, out Frontend) error
}

// Control is a number that the reader can change: a slider's value, the index
// of one of the Labels, or 1 for a ticked box.
type Control struct {
	Kind                  ControlKind
	Name                  string
	Value, Min, Max, Step float64
	Labels                []string
}

// ControlKind says what a control looks like.
type ControlKind int

// The kinds of control.
const (
	Slider ControlKind = iota
	IntSlider
	LogSlider
	LabelSlider
	Menu
	Checkbox
)
