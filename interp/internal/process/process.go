// Package process starts child processes that an interrupt can end entirely, and
// measures this one.
package process

import (
	"context"
	"os/exec"
	"time"
)

// Command is like [exec.CommandContext], but cancelling ctx also kills whatever
// the program has started.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	killTogether(cmd)
	cmd.WaitDelay = 500 * time.Millisecond // for pipes that a stray child keeps open
	return cmd
}
