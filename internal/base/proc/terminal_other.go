//go:build !linux

package proc

import (
	"errors"
	"os"
)

// A Terminal shows whether a program would wait for a user. Only Linux has one.
type Terminal struct{ Input *os.File }

// OpenTerminal fails where the system has no terminal to give.
func OpenTerminal() (*Terminal, error) { return nil, errors.ErrUnsupported }

// WasRead reports whether any keystroke is gone.
func (*Terminal) WasRead() bool { return false }

// Close gives the terminal back.
func (*Terminal) Close() {}
