package chapter

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenbook/eigenbook/internal/outline"
)

const module = "github.com/eigenbook/eigenbook"

// checksMayUse lists the packages that a check's code uses without an import.
var checksMayUse = []string{
	"fmt", "math", "slices", "strconv",
	"gonum.org/v1/gonum/floats", "gonum.org/v1/gonum/mat", "gonum.org/v1/gonum/stat",
	module + "/stdlib/classify", module + "/stdlib/datasets", module + "/stdlib/dimred",
	module + "/stdlib/frame",
}

// quotedPair is a string in a check's code that holds a phrase and nothing else.
var quotedPair = regexp.MustCompile(`"` + pair.String() + `"`)

// checksFile returns the source of the table of exercises in package checks.
func checksFile(chapters map[string]*Chapter) ([]byte, error) {
	table := "var exercises = []Exercise{\n"
	for _, name := range slices.Sorted(maps.Keys(chapters)) {
		sections := chapters[name].sections
		for i, s := range sections {
			if s.kind != Answer {
				continue
			}
			entry, err := checkEntry(s, sections[i+1], sections[i+2])
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", sourceOf(name), s.line, err)
			}
			table += entry
		}
	}
	table += "}\n"
	imports, needs := "", outline.Of(table).Needs
	for _, p := range checksMayUse {
		if needs[path.Base(p)] {
			imports += strconv.Quote(p) + "\n"
		}
	}
	const header = "// Code generated from notebooks/source by go generate ./notebooks. DO NOT EDIT.\n\npackage checks\n\n"
	return format.Source([]byte(header + "import (\n" + imports + ")\n\n" + table))
}

func checkEntry(answer, check, hint section) (string, error) {
	heading := regexp.MustCompile(`(?m)^func ` + answer.function + `\([^{\n]*`).FindString(answer.text(Edition{}))
	heading = strings.TrimSpace(heading)
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p;"+heading, parser.SkipObjectResolution)
	if err != nil || heading == "" {
		return "", fmt.Errorf("the answer must declare func %s, with its heading on one line", answer.function)
	}
	var parameters []string
	for _, field := range file.Decls[0].(*ast.FuncDecl).Type.Params.List {
		for _, name := range field.Names {
			parameters = append(parameters, name.Name)
		}
	}
	code := quotedPair.ReplaceAllString(strings.Join(check.lines, "\n"), `phrase{"${1}", "${2}"}`)
	return fmt.Sprintf("{\nName: %q, Function: %q,\nheading: %q,\nparameters: %#v,\nhint: phrase{%q, %q},\nround: func(t *trial) {\n%s\n},\n},\n",
		answer.exercise, answer.function, heading, parameters,
		hint.text(Edition{}), hint.text(Edition{Chinese: true}), strings.TrimSpace(code)), nil
}
