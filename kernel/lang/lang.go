// Package lang is the seam between the Jupyter protocol and a language. It is
// a leaf: the kernel and the notebook runner call an Interpreter, and the
// interpreter answers through a Frontend.
package lang

import "context"

// Interpreter runs cells and answers an editor's questions about them. Calls
// are made one at a time. Offsets count bytes of the code.
type Interpreter interface {
	// Execute runs one cell. Cancelling ctx interrupts it. The result is the
	// value of the last expression, or nil. A cell's failure is an *Error.
	Execute(ctx context.Context, cell Cell, out Frontend) (Bundle, error)
	// Complete lists what could stand at the cursor. It runs no user code.
	Complete(code string, cursor int) Completions
	// Inspect describes the name at the cursor, or returns nil.
	Inspect(code string, cursor int) Bundle
	// IsComplete tells a console whether to run the code or ask for more.
	IsComplete(code string) Completeness
}

// Cell is one piece of code to run.
type Cell struct {
	Code string
	// Count is the number shown beside the cell; errors call it In[Count].
	Count int
	// Silent is set if nobody will see the cell's output.
	Silent bool
	// Parameters maps a variable's name to text that replaces the value this
	// cell gives it. The text is read as the variable's type.
	Parameters map[string]string
	// Panels says that the frontend can show a Panel.
	Panels bool
}

// Frontend receives a cell's output in order. It is safe for concurrent use,
// and is not called after Execute has returned.
type Frontend interface {
	// Write appends text to a stream. A write may end inside a UTF-8 sequence.
	Write(stream Stream, text []byte)
	// Display shows a new output. A non-empty id lets Update replace it.
	Display(data Bundle, id string)
	// Update replaces the output that was displayed with the id. If that has been
	// cleared, or its cell has been run again, it displays a new one.
	Update(data Bundle, id string)
	// Clear removes the cell's output, now or when the next output arrives.
	Clear(wait bool)
	// Input asks the user for one line, which comes without its line ending.
	Input(ctx context.Context, prompt string) (string, error)
}

// Stream names a text output.
type Stream string

// The streams of a cell.
const (
	Stdout Stream = "stdout"
	Stderr Stream = "stderr"
)

// Bundle holds one value in several forms, the reader showing the richest.
type Bundle []Content

// Content is one form of a value.
type Content struct {
	MIME string
	// Data is raw: images are not yet in base64.
	Data []byte
	// Width and Height are an image's size on screen in CSS pixels, or zero.
	Width, Height int

	// Scene, on a PNG, can take its place where the client has widgets.
	Scene *Scene `json:"-"`
	// Panel, on a bundle's first form, takes the place of the whole bundle.
	Panel *Panel `json:"-"`
	// Spent, on the first form of an update, says that the output has served its
	// purpose. A frontend removes it if it can, and otherwise shows the update.
	Spent bool
}

// Spent reports whether the bundle is an output's last update; see Content.
func (b Bundle) Spent() bool { return len(b) > 0 && b[0].Spent }

// Error is a cell's failure as Jupyter shows it.
type Error struct {
	Name      string   // the kind of failure, such as CompileError
	Message   string   // one line that names the cause
	Traceback []string // the whole report, line by line
}

func (e *Error) Error() string { return e.Name + ": " + e.Message }

// Completions are the candidates for replacing code[Start:End].
type Completions struct {
	Start, End int
	Candidates []Candidate
}

// Candidate is one completion.
type Candidate struct {
	Text      string
	Kind      string // function, variable, field, type, constant, module, keyword, magic or path
	Signature string // its Go type
}

// Completeness says whether code is ready to run.
type Completeness struct {
	Status Status
	Indent string // for the next line of Incomplete code
}

// Status is Jupyter's verdict on a piece of code.
type Status string

// The verdicts.
const (
	Complete   Status = "complete"
	Incomplete Status = "incomplete"
	Invalid    Status = "invalid"
)
