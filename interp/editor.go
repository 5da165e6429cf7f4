package interp

import (
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/assist"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

func (s *Session) assistant() *assist.Assistant {
	return &assist.Assistant{Scope: s.scope, Library: s.library}
}

// survive keeps the kernel alive should go/types trip over half-typed code.
func survive() { _ = recover() }

// Complete implements lang.Interpreter.
func (s *Session) Complete(code string, cursor int) lang.Completions {
	defer survive()
	cursor = max(0, min(cursor, len(code)))
	goCode, line := withoutCommands(s.scope, code, cursor)
	if line == nil {
		return s.assistant().Complete(goCode, cursor)
	}
	if line.name == "!" {
		return assist.CompleteFile(code, line.start+1+strings.LastIndexAny(code[line.start:cursor], "! \t\"'=<>"), cursor)
	}
	var candidates []lang.Candidate
	for _, c := range commands() {
		if c.name[0] == '%' {
			candidates = append(candidates, lang.Candidate{Text: c.name, Kind: "magic", Signature: c.argument})
		}
	}
	return assist.Matching(candidates, code, line.start+max(0, strings.LastIndexByte(code[line.start:cursor], '%')), cursor)
}

// Inspect implements lang.Interpreter.
func (s *Session) Inspect(code string, cursor int) lang.Bundle {
	defer survive()
	cursor = max(0, min(cursor, len(code)))
	goCode, line := withoutCommands(s.scope, code, cursor)
	if line != nil {
		return plainText(describeCommand(line.name))
	}
	return plainText(s.assistant().Inspect(goCode, cursor))
}

func describeCommand(name string) string {
	if c, ok := findCommand(name); ok {
		return c.usage() + "\n\n" + c.help
	}
	return ""
}

// IsComplete implements lang.Interpreter.
func (s *Session) IsComplete(code string) lang.Completeness {
	goCode, _ := withoutCommands(s.scope, code, -1)
	return assist.IsComplete(goCode)
}

// describe shows what Shift-Tab would show for a name.
func (r *run) describe(name string) (lang.Bundle, error) {
	text := describeCommand(name)
	if text == "" {
		text = r.assistant().Lookup(name)
	}
	if text == "" {
		return nil, usageError("nothing is called " + name + "; %who lists the session's names, and Tab a package's")
	}
	return r.thenRest(plainText(text))
}
