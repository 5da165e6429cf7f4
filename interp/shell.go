package interp

import (
	"os"

	"github.com/eigenbook/eigenbook/internal/process"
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
