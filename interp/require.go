package interp

import (
	"strings"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// require fixes the version of an outside module.
func (r *run) require(argument string) (lang.Bundle, error) {
	words := strings.Fields(strings.Replace(argument, "@", " ", 1)) // go.mod has a space there
	if len(words) != 2 {
		return nil, usageError("write it as %require module@version, where the version may be latest")
	}
	version, err := r.library.Require(r.ctx, words[0], words[1])
	if err != nil {
		return nil, r.unlessInterrupted(plainError("ModuleError", "%require "+argument+": "+err.Error()))
	}
	if version != words[1] {
		r.printf("Using %s@%s\n", words[0], version)
	}
	return r.magicsThenCode()
}

// fetch builds a package that the cell imports, unless the kernel has it.
func (r *run) fetch(path string) error {
	out := r.out
	defer time.AfterFunc(time.Second, func() {
		out.Display(plainText("Compiling "+path+". The first time is the slowest."), "")
	}).Stop()
	return r.library.Fetch(r.ctx, path)
}
