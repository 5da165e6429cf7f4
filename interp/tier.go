package interp

import (
	"fmt"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/lower"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// tier says when a cell is compiled.
type tier int

const (
	whenHot tier = iota
	always
	never
)

// forceTier returns a magic that sets the tier of its cell or, alone in a cell, of the session.
func forceTier(t tier) magic {
	return func(r *run, code string) (lang.Bundle, error) {
		r.keep(code)
		if r.tier = t; strings.TrimSpace(r.cell.Code) == "" {
			r.Session.tier = t
		}
		return r.magicsThenCode()
	}
}

func (r *run) prepareTier(unit *lower.Unit) {
	r.native.Begin(r.tier != never)
	if r.tier != always {
		return
	}
	if err := r.native.Compile(r.ctx, unit.Entries, unit.Slots); err != nil && r.ctx.Err() == nil && !r.saidNoBuild {
		r.saidNoBuild = true
		r.warn(noBuild(err) + "\n")
	}
}

func noBuild(err error) string {
	return fmt.Sprintf("Cells are interpreted, with the same results, since they cannot be compiled: %v", err)
}
