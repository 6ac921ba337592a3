package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/keep"
)

// A Kept is a benchmark that was made from a workload.
type Kept struct {
	*keep.Benchmark
	File    string `json:"file,omitempty"` // as the user typed it; "" if it was printed
	Command string `json:"command"`        // that runs it
}

// KeptText says where a benchmark is, and how to run it. No line is wrapped, so that the
// command can be pasted.
func KeptText(w io.Writer, k Kept) error {
	lines := []string{fmt.Sprintf("Wrote %s to %s.", k.Name, k.File)}
	invitation := "Run it with:"
	if k.File == "" {
		lines, invitation = nil, fmt.Sprintf("Save it as a _test.go file in the folder of %s, and run it with:", k.Package)
	}
	lines = append(append(lines, k.Notes...), invitation, "  "+k.Command)
	_, err := fmt.Fprintln(w, doc.Printable(strings.Join(lines, "\n")))
	return err
}
