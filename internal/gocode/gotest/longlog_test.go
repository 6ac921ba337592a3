package gotest

import (
	"io"
	"strings"
	"testing"
)

func TestACrashIsKeptAfterALongOutput(t *testing.T) {
	for _, report := range []string{"panic: oops\n", "fatal error: concurrent map writes\n", "SIGQUIT: quit\n"} {
		log := newTestLog(func() {})
		_, _ = io.WriteString(log, strings.Repeat("chatter\n", longestOutput)+report)
		if got := log.outputOf(""); got != report {
			t.Errorf("kept %.40q, want %q", got, report)
		}
	}
}
