package cli

import (
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
	"golang.org/x/term"
)

// defaultWidth is for a file or a pipe, which has no width of its own.
const defaultWidth = 120

func terminalWidth(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return defaultWidth
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func styled(f *os.File) io.Writer {
	if os.Getenv("NO_COLOR") != "" { // any value counts, where the library wants a boolean
		return &colorprofile.Writer{Forward: f, Profile: colorprofile.NoTTY}
	}
	return colorprofile.NewWriter(f, os.Environ())
}
