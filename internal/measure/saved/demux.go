package saved

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/measure/bench"
)

// ciPrefix matches what log collectors put before each line, up to the space
// that ends it: indentation after that is go test's own.
var ciPrefix = lazy.Regexp(`^\x{FEFF}?(?:` +
	`(?:[^\t]*\t[^\t]*\t\x{FEFF}?)?\d{4}-\d\d-\d\dT[\d:.]+Z(?: \d\d[OE])?(?: |$)` + // GitHub, gh run view, GitLab
	`|\[?(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d[\d.,:+Z-]*\]?:?(?: |$)` + // Jenkins, ts
	`|#\d+ \d+\.\d+(?: |$)` + // docker build
	`)?`)

// A demux parts -json output by package, since packages may take turns within a line.
type demux struct {
	file     *File
	plain    *stream
	packages map[string]*stream
}

func (d *demux) route(n int, line string) {
	line = ansi.Strip(line)
	line = line[len(ciPrefix().FindString(line)):]
	if !isEvent(line) {
		d.plain.write(n, line+"\n")
		return
	}
	var event struct{ Package, Output string }
	if err := json.Unmarshal([]byte(line), &event); err != nil {
		d.file.noteBroken(n, bench.Benchmark{}, "skipped a broken line of -json output")
		d.forgetPartialLines()
		return
	}
	if d.packages[event.Package] == nil {
		d.packages[event.Package] = &stream{file: d.file, eventPkg: event.Package}
	}
	d.packages[event.Package].write(n, ansi.Strip(event.Output))
}

// eventStart matches a line of test2json, whole or cut short, and few that a JSON
// logger writes.
var eventStart = lazy.Regexp(`^\s*\{(?:` +
	`"Time":\s*"[^"]*"?(?:,\s*"Action"|.{0,10}$)` +
	`|"(?:Action|ImportPath|Output|Package|Elapsed)":)`)

func isEvent(line string) bool { return strings.Contains(line, `{"`) && eventStart().MatchString(line) }

// forgetPartialLines keeps a name whose numbers were lost from taking another's.
func (d *demux) forgetPartialLines() {
	for _, pkg := range slices.Sorted(maps.Keys(d.packages)) {
		d.packages[pkg].interrupt()
	}
}

func (d *demux) close() {
	d.plain.close()
	d.forgetPartialLines()
	for _, pkg := range slices.Sorted(maps.Keys(d.packages)) {
		d.packages[pkg].close()
	}
}
