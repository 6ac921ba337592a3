//go:build ignore

// This file joins package os, in a binary that is built to watch tests.

package os

import "internal/testlog"

func whetStart(program string) { testlog.WhetEffect("start", program) }

func whetWrite(dir, name string) { testlog.WhetWrite(dir, name) }

func whetOpen(dir, name string, flag int) {
	if flag&(O_WRONLY|O_RDWR|O_CREATE|O_TRUNC) != 0 {
		testlog.WhetWrite(dir, name)
	}
}
