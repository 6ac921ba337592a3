// Package proc starts child processes that cannot outlive their caller.
package proc

import (
	"context"
	"os/exec"
	"time"
)

// Command is like [exec.CommandContext], except that the child leads its own
// process group and cancelling ctx ends the whole group. Call [Kill] after
// waiting, for whatever the child left behind.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error {
		Kill(cmd)
		return nil
	}
	// A grandchild may hold the output pipes open.
	cmd.WaitDelay = time.Second
	return cmd
}
