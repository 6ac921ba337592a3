package saved

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/whet/whet/internal/measure/bench"
)

// Limits on a file, which docs/compare.md states.
const (
	maxLine  = 16 << 20
	maxSize  = 256 << 20
	maxNotes = 50
)

// A File holds the results in one saved output.
type File struct {
	Name string

	results  []result                   // in the file's order
	machine  map[string][]string        // the values of goos, goarch and cpu
	better   map[string]bench.Direction // by unit
	exact    map[string]bool            // by unit
	notes    []bench.Note
	unlisted int // notes past maxNotes
	// broken holds what failed or lost a result: benchmarks, as printed, and packages.
	broken map[bench.Benchmark]bool
	// closesRuns says that it has one of the lines with which go test ends a run, and
	// endsInRun that it stops after a run's header and before any such line.
	closesRuns, endsInRun bool
}

// A result is one sample of one benchmark.
type result struct {
	pkg     string // "" if the file doesn't say
	printed string // the name, with any GOMAXPROCS suffix
	procs   int    // 0 unless the line, or -v, leaves no doubt
	config  config
	values  []value
}

type value struct {
	amount float64
	unit   string
}

// Read reads plain, -v or -json output. The name is for messages. It is an error
// if there are no results.
func Read(name string, r io.Reader) (*File, error) {
	f := &File{
		Name: name, machine: map[string][]string{}, better: map[string]bench.Direction{},
		exact: map[string]bool{}, broken: map[bench.Benchmark]bool{},
	}
	limited := &io.LimitedReader{R: r, N: maxSize + 1}
	lines := bufio.NewScanner(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	lines.Buffer(nil, maxLine)
	d := demux{file: f, plain: &stream{file: f}, packages: map[string]*stream{}}
	n := 1
	for ; lines.Scan(); n++ {
		d.route(n, lines.Text())
	}
	d.close()
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is over %d MiB long; remove it", name, n, maxLine>>20)
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", name, err)
	case limited.N == 0:
		return nil, fmt.Errorf("%s is over %d MiB; remove what the benchmarks print", name, maxSize>>20)
	case len(f.results) == 0:
		message := name + " has no benchmark results; save the output of `go test -run='^$' -bench=. -count=10`"
		return nil, withNotes(message, f.notes)
	}
	return f, nil
}

// note records what was wrong at a line. The message reads on from b's name, if
// it has one.
func (f *File) note(line int, b bench.Benchmark, message string) {
	if len(f.notes) == maxNotes {
		f.unlisted++
		return
	}
	f.notes = append(f.notes, bench.Note{Benchmark: b, Message: fmt.Sprintf("%s (%s:%d)", message, f.Name, line)})
}

// noteBroken is like note, for a fault that cost results.
func (f *File) noteBroken(line int, b bench.Benchmark, message string) {
	f.note(line, b, message)
	f.markBroken(b)
}

func (f *File) markBroken(b bench.Benchmark) { f.broken[b] = true }

func (f *File) allNotes() []bench.Note {
	if f.unlisted == 0 {
		return f.notes
	}
	more := fmt.Sprintf("%s has %d more such faults, after those listed", f.Name, f.unlisted)
	return append(slices.Clip(f.notes), bench.Note{Message: more})
}

// withNotes returns an error that ends with the first few notes.
func withNotes(message string, notes []bench.Note) error {
	for _, note := range notes[:min(len(notes), 5)] {
		message += "\n" + note.String()
	}
	return errors.New(message)
}
