//go:build unix

package process

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// keeper is a shell that kills our process groups when its input ends. That is
// the one notice of our death that even SIGKILL gives, on every Unix.
type keeper struct {
	mu     sync.Mutex
	input  io.Writer
	groups map[int]bool // negative, as kill takes them
}

// Each line replaces the list.
const keeperScript = `while read -r line; do groups=$line; done; kill -s KILL -- $groups`

var theKeeper = sync.OnceValues(func() (*keeper, error) {
	cmd := exec.Command("/bin/sh", "-c", keeperScript)
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Jupyter kills the kernel's whole group
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &keeper{input: input, groups: map[int]bool{}}, cmd.Start()
})

func (k *keeper) add(group int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.groups[group] = true
	k.send()
}

// dropWhenEmpty forgets a group once its last process has ended, since its number may be used again.
func (k *keeper) dropWhenEmpty(group int) {
	if alive(group) {
		time.AfterFunc(time.Second, func() { k.dropWhenEmpty(group) })
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.groups, group)
	k.send()
}

func (k *keeper) send() {
	var line []byte
	for group := range k.groups {
		line = fmt.Append(line, group, " ")
	}
	_, _ = k.input.Write(append(line, '\n')) // Commands still run if someone has killed the keeper.
}
