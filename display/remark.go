package display

import (
	"sync"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// remarksTo shows what the library says during one cell. It shows each remark
// once, so that a call in a loop does not flood the output.
func remarksTo(out lang.Frontend) func(remark string) {
	var said sync.Map
	return func(remark string) {
		if _, again := said.LoadOrStore(remark, true); !again {
			out.Display(lang.Bundle{textForm(mimeText, remark)}, "")
		}
	}
}
