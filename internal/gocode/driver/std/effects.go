//go:build ignore

// This file joins package internal/testlog, which package os imports, in a binary that is
// built to watch tests. It tells whet of each effect before that happens, so that a crash
// loses none, and those of initialisers and of TestMain's clean-up are seen too.

package testlog

import (
	"strconv"
	"syscall"
)

// WhetWatches reports whether whet wants to be told.
var WhetWatches = func() bool {
	value, _ := syscall.Getenv("WHET_WATCH")
	return value != ""
}()

// WhetEffect takes a kind that package driver names, and a program or an address.
func WhetEffect(kind, target string) {
	if WhetWatches {
		syscall.Write(syscall.Stdout, []byte("\n\x00whet-effect:"+kind+" "+strconv.Quote(target)+"\n"))
	}
}

// WhetWrite takes a file that is about to be changed, and the folder that its name
// is relative to, or "" for the working directory.
func WhetWrite(dir, name string) {
	if WhetWatches {
		wd, _ := syscall.Getwd()
		WhetEffect("write", wd+"\x00"+dir+"\x00"+name)
	}
}
