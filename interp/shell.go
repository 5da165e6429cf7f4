package interp

import (
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/process"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// shell runs a line in the system's shell. A failure is the cell's too.
func (r *run) shell(line string) (lang.Bundle, error) {
	cmd := process.Shell(r.ctx, line)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, r.unlessInterrupted(plainError("CommandError", "!"+line+": "+err.Error()))
	}
	return r.magicsThenCode()
}

// isNegation tells Go's !done or !f(x) from a command such as !ls or !df -h.
func isNegation(scope *check.Scope, line string) bool {
	expr, err := parser.ParseExpr(line)
	if err != nil {
		return false
	}
	if strings.Contains(line, "(") {
		return true
	}
	for n := range ast.Preorder(expr) {
		if id, ok := n.(*ast.Ident); ok {
			obj := scope.Object(id.Name)
			if obj == nil {
				return id.Name == "true" || id.Name == "false"
			}
			basic, _ := obj.Type().Underlying().(*types.Basic)
			rest := line[id.End()-1:]
			return basic != nil && basic.Info()&types.IsBoolean != 0 || strings.IndexAny(rest, ".[") == 0
		}
	}
	return false
}
