package interp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/lower"
	"github.com/eigenbook/eigenbook/interp/internal/sampler"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// tier says how a cell is run.
type tier struct {
	// first is where its functions start, and last is as far as they can rise.
	first, last sampler.Tier
}

var (
	whenHot = tier{sampler.Yaegi, sampler.Native}
	always  = tier{sampler.Native, sampler.Native}
	never   = tier{sampler.Yaegi, sampler.Portable}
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
	r.sampler.Begin(r.tier.last)
	if r.tier.first >= sampler.Portable {
		for _, f := range slices.AppendSeq(slices.Clone(unit.Entries), maps.Values(unit.Definitions)) {
			f.Hot.Store(true)
		}
	}
	if r.tier.first != sampler.Native {
		return
	}
	if err := r.native.Compile(r.ctx, unit.Entries, unit.Slots); err != nil && r.ctx.Err() == nil {
		r.warn(r.noBuild(err))
	}
}

// noBuild returns the notice of a failed build, or nothing if the session has had one.
func (s *Session) noBuild(err error) string {
	if s.saidNoBuild.Swap(true) {
		return ""
	}
	return fmt.Sprintf("Long loops run more slowly, with the same results, since cells cannot be compiled: %v\n", err)
}
