package kernel

import (
	"os"
	"strconv"
	"time"
)

const parentPoll = 500 * time.Millisecond

// stopWithParent stops the kernel when the Jupyter that started it has died.
func (k *Kernel) stopWithParent() {
	parent, err := strconv.Atoi(os.Getenv("JPY_PARENT_PID"))
	if err != nil || parent <= 0 {
		return
	}
	for gone := watchParent(parent); !gone(); {
		select {
		case <-time.After(parentPoll):
		case <-k.stopped.Done():
			return
		}
	}
	k.log.Print("stopping, since the Jupyter that started this kernel is gone")
	k.stop()
}
