package interp

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/library"
	"github.com/eigenbook/eigenbook/interp/internal/sampler"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// newestTested is the toolchain that a user is told to build with.
const newestTested = "go1.27.5"

// The trial is two cells that lean on all that eigenbook knows of Go's runtime,
// and panic if anything is amiss.
var (
	//go:embed trial/declare.txt
	trialDeclare string
	//go:embed trial/use.txt
	trialUse string
)

// checkRelease returns the error that every cell gets, if this program was built
// by a Go release that is untested and proves to differ.
func (s *Session) checkRelease() *lang.Error {
	if library.Tested() {
		return nil
	}
	err := abi.Verify()
	if err == nil {
		err = s.runTrial(trialDeclare, trialUse)
	}
	if err == nil {
		return nil
	}
	return plainError("GoRelease", fmt.Sprintf("this eigenbook does not work when built by %s: %v\nBuild it again with\n    GOTOOLCHAIN=%s go install %s@latest\n    eigenbook install\nand restart the kernel.",
		runtime.Version(), err, newestTested, module))
}

// runTrial runs cells in each tier that needs no toolchain, and leaves no trace of them.
func (s *Session) runTrial(cells ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	defer func(usual tier) { s.tier = usual }(s.tier)
	for _, only := range []sampler.Tier{sampler.Yaegi, sampler.Portable} {
		s.tier = tier{only, only}
		var err error
		for i := 0; i < len(cells) && err == nil; i++ {
			_, err = s.Execute(ctx, lang.Cell{Code: cells[i], Silent: true}, unseen{})
		}
		if s.reset(); err != nil {
			return fmt.Errorf("a trial cell failed: %w", err)
		}
	}
	return nil
}

// unseen is the frontend of a cell that nobody watches.
type unseen struct{}

func (unseen) Write(lang.Stream, []byte)                     {}
func (unseen) Display(lang.Bundle, string)                   {}
func (unseen) Update(lang.Bundle, string)                    {}
func (unseen) Clear(bool)                                    {}
func (unseen) Input(context.Context, string) (string, error) { return "", errors.ErrUnsupported }
