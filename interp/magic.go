package interp

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// magic carries out a line that begins with its name. It is given the rest of
// that line, which has been blanked in the cell, and runs the rest of the cell.
type magic func(r *run, argument string) (lang.Bundle, error)

// command is a kind of line that is not Go.
type command struct {
	name, argument, help string
	carryOut             magic
}

// codeArgument marks the commands whose argument is Go.
const codeArgument = "[code]"

func commands() []command {
	return []command{
		{"%help", "", "Show this list.", (*run).help},
		{"%who", "", "List the session's names, with their types and shapes.", (*run).who},
		{"%reset", "", "Forget every name, and end every goroutine.", (*run).forget},
		{"%time", codeArgument, "Time the code, or else the rest of the cell.", (*run).timeOnce},
		{"%timeit", codeArgument, "Time it over many runs.", (*run).timeOften},
		{"%native", codeArgument, "Compile this cell at once. Alone in a cell: every cell.", forceTier(always)},
		{"%interpret", codeArgument, "Never compile this cell. Alone in a cell: any cell.", forceTier(never)},
		{"%auto", codeArgument, "Compile only what runs long, as at the start.", forceTier(whenHot)},
		{"%require", "module@version", "Choose the version of a module before importing it.", (*run).require},
		{"%check", "exercise", "Check your answer to an exercise of the course, such as 2.1.", (*run).checkAnswer},
		{"!", "command", "Run a command in the system's shell.", (*run).shell},
		{"?", "name", "Describe a name or an import path.", (*run).describe},
	}
}

func findCommand(name string) (command, bool) {
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == name }); i >= 0 {
		return all[i], true
	}
	return command{}, false
}

func (c command) usage() string {
	if c.name[0] == '%' && c.argument != "" {
		return c.name + " " + c.argument
	}
	return c.name + c.argument
}

// magicsThenCode runs what is left of the cell: its commands, and the code around them.
func (r *run) magicsThenCode() (lang.Bundle, error) {
	line, ok := nextCommand(r.scope, r.cell.Code)
	if !ok {
		return r.code()
	}
	if line.afterCode && r.stopwatch != nil {
		return nil, usageError("%timeit cannot repeat " + line.name + "; put it in another cell")
	}
	if line.afterCode {
		return r.inTwo(line.start, r.code)
	}
	c, ok := findCommand(line.name)
	if !ok {
		return nil, usageError("there is no " + line.name + "; %help lists what there is")
	}
	if c.argument != codeArgument && c.name[0] == '%' {
		line.argument, _, _ = strings.Cut(line.argument, "//")
		line.argument = strings.TrimSpace(line.argument)
	}
	if c.argument != codeArgument && (c.argument == "") != (line.argument == "") {
		return nil, usageError("write it as " + c.usage())
	}
	r.cell.Code, r.magicEnd = blank(r.cell.Code, line.start, line.end), line.end
	return c.carryOut(r, line.argument)
}

func usageError(message string) *lang.Error { return plainError("UsageError", message) }

// keep puts a magic's argument back in the cell, as code, in the columns that it had.
func (r *run) keep(argument string) {
	r.cell.Code = r.cell.Code[:r.magicEnd-len(argument)] + argument + r.cell.Code[r.magicEnd:]
}

// inTwo applies first to the cell's code up to an offset, and then runs the rest.
func (r *run) inTwo(offset int, first func() (lang.Bundle, error)) (lang.Bundle, error) {
	whole := r.cell
	r.cell.Code = whole.Code[:offset]
	r.cell.Parameters = declaredBy(r.cell.Code, whole.Parameters)
	result, err := first()
	if err != nil {
		return nil, err
	}
	r.cell.Code, r.result = blank(whole.Code, 0, offset), nil
	r.cell.Parameters = declaredBy(r.cell.Code, whole.Parameters)
	return r.thenRest(result)
}

// declaredBy returns the parameters that belong to one piece of a cell.
func declaredBy(code string, parameters map[string]string) map[string]string {
	if len(parameters) == 0 {
		return nil
	}
	own := map[string]string{}
	for _, name := range Declares(code) {
		if value, ok := parameters[name]; ok {
			own[name] = value
		}
	}
	return own
}

// thenRest runs the rest of the cell. A command's result is the cell's if there is none.
func (r *run) thenRest(result lang.Bundle) (lang.Bundle, error) {
	if strings.TrimSpace(r.cell.Code) == "" {
		return result, nil
	}
	if result != nil {
		r.out.Display(result, "")
	}
	return r.magicsThenCode()
}

func plainText(text string) lang.Bundle {
	if text == "" {
		return nil
	}
	return lang.Bundle{{MIME: "text/plain", Data: []byte(text)}}
}

func (r *run) printf(format string, values ...any) {
	r.out.Write(lang.Stdout, fmt.Appendf(nil, format, values...))
}

func (r *run) help(string) (lang.Bundle, error) {
	var list strings.Builder
	columns := tabwriter.NewWriter(&list, 0, 0, 2, ' ', 0)
	for _, c := range commands() {
		fmt.Fprintf(columns, "  %s\t%s\n", c.usage(), c.help)
	}
	columns.Flush()
	r.printf("A cell holds Go. These commands may stand on lines of their own:\n\n%s\n%s\n", &list,
		"Tab completes a name, and Shift-Tab describes it.")
	return r.magicsThenCode()
}

func (r *run) forget(string) (lang.Bundle, error) {
	r.reset()
	debug.FreeOSMemory()
	return r.magicsThenCode()
}
