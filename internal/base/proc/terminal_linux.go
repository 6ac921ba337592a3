package proc

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// A Terminal is one at which the user types nothing but Ctrl-D. As a program's standard
// input it shows whether the program would wait for a user.
type Terminal struct {
	Input    *os.File
	keyboard *os.File
}

// keystrokes is far more than the reads of a program that stops at the end of its input.
const keystrokes = 256

// OpenTerminal fails where the system has no terminal to give.
func OpenTerminal() (*Terminal, error) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	t := &Terminal{keyboard: keyboard}
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	if err = errors.Join(err, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0)); err == nil {
		t.Input, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err == nil {
		const ctrlD = 4
		_, err = keyboard.Write(bytes.Repeat([]byte{ctrlD}, keystrokes))
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// WasRead reports whether any keystroke is gone. It can be asked only once.
func (t *Terminal) WasRead() bool {
	fd := int(t.Input.Fd())
	if unix.SetNonblock(fd, true) != nil {
		return false
	}
	for range keystrokes {
		if _, err := unix.Read(fd, make([]byte, 1)); err != nil {
			return errors.Is(err, unix.EAGAIN)
		}
	}
	return false
}

// Close gives the terminal back.
func (t *Terminal) Close() {
	t.Input.Close()
	t.keyboard.Close()
}
