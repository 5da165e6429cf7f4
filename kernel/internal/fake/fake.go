// Package fake is an interpreter for testing what drives one.
package fake

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// Interpreter runs cells in which each line is one of
//
//	out TEXT, err TEXT           print a line
//	show ID TEXT, update ID TEXT display, with "-" for no id
//	spend ID TEXT                update for the last time
//	png DATA                     display an image
//	clear, clear wait
//	input PROMPT                 print the line that is typed
//	var NAME                     print the name's parameter
//	value TEXT                   give the cell a result
//	fail TEXT, panic TEXT
//	wait                         block until interrupted
//	custom                       call Custom
type Interpreter struct {
	Custom func(ctx context.Context, out lang.Frontend)

	mu  sync.Mutex
	ran []string
}

// Ran returns the code of each cell so far.
func (f *Interpreter) Ran() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.ran)
}

// Text returns a bundle of plain text.
func Text(text string) lang.Bundle { return lang.Bundle{{MIME: "text/plain", Data: []byte(text)}} }

// Execute implements lang.Interpreter.
func (f *Interpreter) Execute(ctx context.Context, cell lang.Cell, out lang.Frontend) (result lang.Bundle, err error) {
	f.mu.Lock()
	f.ran = append(f.ran, cell.Code)
	f.mu.Unlock()
	for line := range strings.SplitSeq(cell.Code, "\n") {
		verb, rest, _ := strings.Cut(line, " ")
		id, text, _ := strings.Cut(rest, " ")
		switch verb {
		case "out", "err":
			out.Write(lang.Stream("std"+verb), []byte(rest+"\n"))
		case "show":
			out.Display(Text(text), strings.Trim(id, "-"))
		case "update":
			out.Update(Text(text), id)
		case "spend":
			out.Update(lang.Bundle{{MIME: "text/plain", Data: []byte(text), Spent: true}}, id)
		case "png":
			out.Display(lang.Bundle{{MIME: "image/png", Data: []byte(rest), Width: 4, Height: 3}}, "")
		case "clear":
			out.Clear(rest == "wait")
		case "input":
			typed, err := out.Input(ctx, rest)
			if err != nil {
				return nil, err
			}
			out.Write(lang.Stdout, []byte(typed+"\n"))
		case "var":
			out.Write(lang.Stdout, fmt.Appendf(nil, "%s=%s\n", rest, cell.Parameters[rest]))
		case "value":
			result = Text(rest)
		case "fail":
			return nil, &lang.Error{Name: "Failed", Message: rest}
		case "panic":
			panic(rest)
		case "wait":
			<-ctx.Done()
		case "custom":
			f.Custom(ctx, out)
		}
		if ctx.Err() != nil {
			return nil, &lang.Error{Name: "Interrupted", Message: "stopped"}
		}
	}
	return result, nil
}

// Close does nothing.
func (*Interpreter) Close() {}

// Declares lists the names of a cell's var lines.
func Declares(code string) (names []string) {
	for line := range strings.SplitSeq(code, "\n") {
		if name, ok := strings.CutPrefix(line, "var "); ok {
			names = append(names, name)
		}
	}
	return names
}

// Complete offers PCA for the word after the last dot.
func (*Interpreter) Complete(code string, cursor int) lang.Completions {
	dot := strings.LastIndex(code[:cursor], ".")
	if dot < 0 {
		return lang.Completions{}
	}
	return lang.Completions{Start: dot + 1, End: cursor, Candidates: []lang.Candidate{{Text: "PCA", Kind: "function", Signature: "func()"}}}
}

// Inspect shows the code before the cursor.
func (*Interpreter) Inspect(code string, cursor int) lang.Bundle {
	if cursor == 0 {
		return nil
	}
	return Text(code[:cursor])
}

// IsComplete wants more after an opening brace.
func (*Interpreter) IsComplete(code string) lang.Completeness {
	if strings.HasSuffix(code, "{") {
		return lang.Completeness{Status: lang.Incomplete, Indent: "\t"}
	}
	return lang.Completeness{Status: lang.Complete}
}
