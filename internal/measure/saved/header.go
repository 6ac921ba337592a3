package saved

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

var headerLine = lazy.Regexp(`^(goarch|cpu|pkg):\s+(.+)$`)

// readHeader reads a line of configuration, or one that describes a unit.
func (s *stream) readHeader(text string) {
	switch m := headerLine().FindStringSubmatch(text); {
	case m == nil:
		s.readConfig(text)
		s.readUnit(text)
	case m[1] == "pkg" && !strings.Contains(m[2], " "):
		s.pkg, s.firstPkg = m[2], cmp.Or(s.firstPkg, m[2])
	case m[1] != "pkg" && len(s.run) == 0:
		s.describe(m[1], m[2])
	}
}

func (s *stream) readConfig(text string) {
	m := configLine().FindStringSubmatch(text)
	if m != nil && !isLoadNote(s.config, m[1]) {
		s.config = s.config.with(m[1], m[2])
	}
}

func (s *stream) describe(key, value string) {
	s.config = s.config.with(key, value)
	if have := s.file.machine[key]; len(have) < maxNotes && !slices.Contains(have, value) {
		s.file.machine[key] = append(have, value)
	}
}

// readUnit reads a line such as "Unit hits/op better=higher assume=exact".
func (s *stream) readUnit(text string) {
	if !strings.HasPrefix(text, "Unit") {
		return
	}
	for r := benchfmt.NewReader(strings.NewReader(text), ""); r.Scan(); {
		switch m, ok := r.Result().(*benchfmt.UnitMetadata); {
		case !ok: // printed text
		case m.Key == "assume":
			s.file.exact[m.OrigUnit] = m.Value == "exact"
		case m.Key == "better":
			s.setDirection(m.OrigUnit, bench.Direction(m.Value))
		}
	}
}

func (s *stream) setDirection(name string, direction bench.Direction) {
	have := s.file.better[name]
	if unit.IsStandard(name) {
		have = bench.Lower
	}
	switch {
	case direction != bench.Lower && direction != bench.Higher:
		s.file.note(s.line, bench.Benchmark{},
			fmt.Sprintf("skipped better=%s for %s: it must be higher or lower", direction, name))
	case have != bench.UnknownDirection && have != direction:
		s.file.note(s.line, bench.Benchmark{},
			fmt.Sprintf("skipped better=%s for %s, which is already better %s", direction, name, have))
	default:
		s.file.better[name] = direction
	}
}
