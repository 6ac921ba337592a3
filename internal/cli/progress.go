package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/whet/whet/internal/report/doc"
)

// Redrawing is rare, since it competes with the benchmarks for the CPU.
const redrawInterval = 250 * time.Millisecond

// A progress is one line that says what whet is doing. It is drawn only on a terminal.
type progress struct {
	status  atomic.Pointer[any]
	stopped chan struct{}
	drawing sync.WaitGroup
}

func startProgress(w io.Writer) *progress {
	p := &progress{stopped: make(chan struct{})}
	p.set("")
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		p.drawing.Go(func() { p.draw(f) })
	}
	return p
}

func (p *progress) set(format string, args ...any) { p.show(fmt.Sprintf(format, args...)) }

// show takes text, or a [fmt.Stringer] that is asked anew for each redrawing.
func (p *progress) show(status any) { p.status.Store(&status) }

func (p *progress) stop() {
	close(p.stopped)
	p.drawing.Wait()
}

func (p *progress) draw(terminal *os.File) {
	const clearLine = "\r" + ansi.EraseLineRight
	defer fmt.Fprint(terminal, clearLine)
	ticker := time.NewTicker(redrawInterval)
	defer ticker.Stop()
	for start := time.Now(); ; {
		select {
		case <-p.stopped:
			return
		case <-ticker.C:
		}
		line := fmt.Sprintf("%3.0fs  %s", time.Since(start).Seconds(), doc.Printable(fmt.Sprint(*p.status.Load())))
		if width, _, err := term.GetSize(int(terminal.Fd())); err == nil && width > 0 {
			line = ansi.Truncate(line, width-1, "…")
		}
		fmt.Fprint(terminal, clearLine, line)
	}
}

// A recording is a progress bar for a wait of known length.
type recording struct {
	name   string
	start  time.Time
	length time.Duration
}

func (r recording) String() string {
	const cells = 24
	done := min(int(cells*time.Since(r.start)/r.length), cells)
	bar := strings.Repeat("█", done) + strings.Repeat("░", cells-done)
	return fmt.Sprintf("%s  recording %v of %s", bar, r.length, r.name)
}
