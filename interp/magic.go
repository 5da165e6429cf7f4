package interp

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/eigenbook/eigenbook/interp/internal/check"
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

// commandLine is a command as it stands in a cell, without the space around it.
type commandLine struct {
	start, end     int
	name, argument string
}

// firstCommand returns the cell's first line that is not blank or a comment, if it is a command.
func firstCommand(scope *check.Scope, code string) (c commandLine, ok bool) {
	offset := 0
	for line := range strings.Lines(code) {
		text := strings.TrimSpace(line)
		if text == "" || strings.HasPrefix(text, "//") {
			offset += len(line)
			continue
		}
		c.start = offset + strings.Index(line, text)
		c.end = c.start + len(text)
		switch word := strings.Fields(text)[0]; {
		case text[0] == '%':
			// Python's habit is %%time for a whole cell.
			c.name, c.argument = "%"+strings.TrimLeft(word, "%"), text[len(word):]
		case text[0] == '!' && !isNegation(scope, text):
			c.name, c.argument = "!", text[1:]
		case text[0] == '?' || word == text && strings.HasSuffix(text, "?") && !strings.ContainsAny(text, "\"`/"):
			c.name, c.argument = "?", strings.Trim(text, "?")
		default:
			return c, false
		}
		c.argument = strings.TrimLeftFunc(c.argument, unicode.IsSpace)
		return c, true
	}
	return c, false
}

// blank replaces code[start:end] by spaces, so that the rest keeps its lines and columns.
func blank(code string, start, end int) string {
	return code[:start] + strings.Repeat(" ", end-start) + code[end:]
}

// magicsThenCode carries out the commands at the top of the cell, and then its code.
func (r *run) magicsThenCode() (lang.Bundle, error) {
	line, ok := firstCommand(r.scope, r.cell.Code)
	if !ok {
		return r.code()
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
	r.printf("A cell holds Go. These commands may stand on its first lines:\n\n%s\n%s\n", &list,
		"Tab completes a name, and Shift-Tab describes it.")
	return r.magicsThenCode()
}

func (r *run) forget(string) (lang.Bundle, error) {
	r.reset()
	return r.magicsThenCode()
}
