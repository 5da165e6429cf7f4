package interp

import (
	"strings"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// magic carries out a line that begins with its name. It is given the rest of
// that line, which has been blanked in the cell, and runs the rest of the cell.
type magic func(r *run, argument string) (lang.Bundle, error)

func magics() map[string]magic {
	return map[string]magic{
		"%native":    forceTier(always),
		"%interpret": forceTier(never),
		"%auto":      forceTier(whenHot),
		"%reset": func(r *run, _ string) (lang.Bundle, error) {
			r.reset()
			return r.magicsThenCode()
		},
	}
}

// magicsThenCode carries out the magics at the top of the cell, and then its code.
func (r *run) magicsThenCode() (lang.Bundle, error) {
	start := 0
	for line := range strings.Lines(r.cell.Code) {
		text := strings.TrimSpace(line)
		if text == "" || strings.HasPrefix(text, "//") {
			start += len(line)
			continue
		}
		if text[0] != '%' {
			break
		}
		name, argument, _ := strings.Cut(text, " ")
		carryOut, ok := magics()[name]
		if !ok {
			return nil, plainError("UsageError", "there is no "+name+"; %help lists what there is")
		}
		end := start + len(strings.TrimRight(line, " \t\r\n"))
		r.cell.Code = r.cell.Code[:start] + strings.Repeat(" ", end-start) + r.cell.Code[end:]
		r.magicEnd = end
		return carryOut(r, strings.TrimSpace(argument))
	}
	return r.code()
}

// keep puts a magic's argument back in the cell, as code, in the columns that it had.
func (r *run) keep(argument string) {
	r.cell.Code = r.cell.Code[:r.magicEnd-len(argument)] + argument + r.cell.Code[r.magicEnd:]
}

// Complete implements lang.Interpreter.
func (s *Session) Complete(_ string, cursor int) lang.Completions {
	return lang.Completions{Start: cursor, End: cursor}
}

// Inspect implements lang.Interpreter.
func (s *Session) Inspect(string, int) lang.Bundle { return nil }

// IsComplete implements lang.Interpreter.
func (s *Session) IsComplete(string) lang.Completeness {
	return lang.Completeness{Status: lang.Complete}
}
