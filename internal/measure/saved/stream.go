package saved

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/measure/bench"
)

var (
	// Some patterns float, because printed text or a log's prefix may come first.
	goosLine = lazy.Regexp(`goos: (\w+)$`)
	// go test parts these words by tabs, which a paste may turn into spaces, but not
	// into the single ones of "migration ok in 1.2s".
	trailerLine     = lazy.Regexp(`(?:^|\s)(ok|FAIL)(?: *\t| {2,})(\S+)\s+(?:\d+\.\d+s|\(cached\)|\[\w+ failed\])`)
	squeezedTrailer = lazy.Regexp(`^(ok|FAIL) (\S+[./]\S+) (?:\d+\.\d+s|\(cached\)|\[\w+ failed\])`)
	failureLine     = lazy.Regexp(`^(?:FAIL$|exit status \d|(?:\^C)?signal: )`)
	statusLine      = lazy.Regexp(`--- (BENCH|FAIL|SKIP): (\S+)`)
	logLine         = lazy.Regexp(`^[^\t]*\s\S+\.go:\d+:(?: |$)`)
)

// A stream reads what test binaries wrote, one run after another.
//
// go test writes a benchmark's name and a tab, runs it, and then writes the
// numbers. So whatever the benchmark prints lands between the two.
type stream struct {
	file     *File
	eventPkg string // the package that -json names

	partial strings.Builder // of a line that -json split
	line    int             // where the current line began

	config        config
	pkg, firstPkg string   // the current run's latest and first pkg lines
	run           []result // its results so far
	awaited       string   // a name whose numbers are still to come
	awaitedAt     int
	announced     string // the last name that stood alone, as under -v
	isOpen        bool   // a run's header has come, and its end has not
	inLog         bool   // lines deeper than logIndent are b.Log's
	logIndent     int
}

// write takes text from line n of the file.
func (s *stream) write(n int, text string) {
	for text != "" {
		if s.partial.Len() == 0 {
			s.line = n
		}
		end := strings.IndexAny(text, "\r\n")
		if end < 0 {
			s.partial.WriteString(text)
			return
		}
		s.partial.WriteString(text[:end])
		s.endLine()
		text = text[end+1:]
	}
}

func (s *stream) endLine() {
	line := s.partial.String()
	s.partial.Reset()
	text := strings.TrimSpace(line)
	indent := strings.Index(line, text)
	continuesLog := s.inLog && indent > s.logIndent
	if text == "" || continuesLog {
		return
	}
	s.inLog = false
	switch {
	case s.readResult(line), s.readStatus(text, indent), s.readBoundary(text):
	case logLine().MatchString(line):
		s.inLog, s.logIndent = s.awaited == "", indent
	case failureLine().MatchString(text), symbol.StartsCrash(text):
		s.file.markBroken(bench.Benchmark{Package: cmp.Or(s.eventPkg, s.pkg)})
	case looksLikeResult(text):
		s.file.markBroken(s.suspect(text))
		s.file.note(s.line, bench.Benchmark{}, fmt.Sprintf("skipped a line that looks like a result "+
			"but is not a name, a count and values with units: %.80q",
			strings.Join(strings.Fields(text), " ")))
	case s.awaited == "":
		s.readHeader(text)
	}
}

// suspect returns whose result a line that could not be read may have been.
func (s *stream) suspect(text string) bench.Benchmark {
	if first := strings.Fields(text)[0]; isName(first) {
		return bench.Benchmark{Name: first}
	}
	if s.awaited != "" {
		return bench.Benchmark{Name: s.awaited}
	}
	return bench.Benchmark{Package: cmp.Or(s.eventPkg, s.pkg)}
}

// readResult reads a name, its numbers, or both.
func (s *stream) readResult(line string) bool {
	if name, rest, ok := cutName(line); ok && !s.echoes(name) {
		s.abandon()
		s.awaited, s.awaitedAt = name, s.line
		line = rest
		if values, ok := numbersAlone(rest); ok {
			s.add(values)
			return true
		}
		if _, ok := numbersAtEnd(rest); !ok {
			s.readStatus(rest, 0)
			return true
		}
	}
	hasName := s.awaited != "" || s.announced != ""
	firstCell, _, _ := strings.Cut(line, "\t")
	if values, ok := numbersAtEnd(line); ok && hasName && !logLine().MatchString(firstCell) {
		if s.awaited == "" { // it only seemed to stand alone: an editor trimmed its tab
			s.awaited, s.announced = s.announced, ""
		}
		s.add(values)
		return true
	}
	return s.awaited == "" && s.readSpaced(line)
}

// echoes reports whether a name is the running benchmark's b.Name(), which it
// must have printed itself.
func (s *stream) echoes(name string) bool {
	stem, procs := cutProcs(s.awaited)
	return procs > 1 && name == stem
}

// readSpaced reads a name alone, or a result that has no tab after its name.
func (s *stream) readSpaced(line string) bool {
	fields := strings.Fields(line)
	if !isName(fields[0]) {
		return false
	}
	if len(fields) == 1 {
		s.announced = fields[0]
		return true
	}
	values, ok := parseNumbers(strings.Join(fields[1:], " "))
	if ok {
		s.awaited = fields[0]
		s.add(values)
	}
	return ok
}

// add records the awaited benchmark's values.
func (s *stream) add(values []value) {
	procs := certainProcs(s.awaited, s.announced)
	r := result{pkg: s.pkg, config: s.config, printed: strings.Clone(s.awaited), procs: procs}
	for _, v := range values {
		switch {
		case !v.isComparable():
			s.note(r.printed, fmt.Sprintf("reports %v %s, which cannot be compared", v.amount, v.unit))
			if v.unit == unit.Time {
				s.file.markBroken(s.benchmark(r.printed))
			}
		case slices.ContainsFunc(r.values, func(have value) bool { return have.unit == v.unit }):
			s.note(r.printed, fmt.Sprintf("reports %s twice on a line; the first is used", v.unit))
		default:
			r.values = append(r.values, v)
		}
	}
	if len(r.values) > 0 {
		s.run = append(s.run, r)
	}
	s.awaited = ""
}

// isComparable is false for NaN, for a negative cost, and for a size so extreme
// that a ratio or a difference might not be finite.
func (v value) isComparable() bool {
	if v.amount < 0 && unit.IsStandard(v.unit) {
		return false
	}
	size := math.Abs(v.amount)
	inRange := size >= 1e-100 && size <= 1e100
	return size == 0 || inRange
}

func (s *stream) readStatus(text string, indent int) bool {
	m := statusLine().FindStringSubmatch(text)
	if m == nil {
		return false
	}
	if m[2] == s.awaited {
		s.awaited = ""
	}
	if m[1] == "FAIL" {
		s.note(m[2], "failed")
		if isName(m[2]) { // and not a test
			s.file.markBroken(s.benchmark(m[2]))
		}
	}
	s.inLog, s.logIndent = s.awaited == "", indent
	return true
}

// readBoundary reads the line that starts a package's run, or the one that ends it.
func (s *stream) readBoundary(text string) bool {
	if text == "PASS" && s.awaited == "" {
		s.isOpen, s.file.closesRuns = false, true
		return true
	}
	if m := goosLine().FindStringSubmatch(text); m != nil {
		if len(s.run) > 0 || s.awaited != "" {
			s.endRun("")
		}
		s.firstPkg, s.isOpen = "", true
		s.describe("goos", m[1])
		return true
	}
	m := trailerLine().FindStringSubmatch(text)
	if m == nil {
		m = squeezedTrailer().FindStringSubmatch(text)
	}
	if m == nil {
		return false
	}
	// No run ends well between a name and its numbers, so the benchmark printed that.
	if m[1] == "ok" && s.awaited != "" {
		return false
	}
	s.endRun(m[2])
	s.isOpen, s.file.closesRuns = false, true
	if m[1] == "FAIL" {
		s.file.noteBroken(s.line, bench.Benchmark{Package: m[2]}, "failed, so results may be missing")
	}
	return true
}

// interrupt ends the current line, and gives up on any name in it.
func (s *stream) interrupt() {
	s.endLine()
	s.abandon()
	s.announced = ""
}

func (s *stream) abandon() {
	if s.awaited != "" {
		s.file.noteBroken(s.awaitedAt, s.benchmark(s.awaited),
			"has no count and values that can be read after its name")
		s.awaited = ""
	}
}

func (s *stream) close() {
	s.endRun("")
	s.file.endsInRun = s.file.endsInRun || s.isOpen
}

// endRun files a run's results. The package in go test's closing line, if there
// is one, stands in for a missing pkg line and overrules printed ones.
func (s *stream) endRun(closing string) {
	s.abandon()
	if s.firstPkg != "" && s.firstPkg != closing {
		closing = ""
	}
	for _, r := range s.run {
		r.pkg = cmp.Or(s.eventPkg, closing, r.pkg)
		if r.pkg == "command-line-arguments" {
			r.pkg = ""
		}
		s.file.results = append(s.file.results, r)
	}
	s.run, s.pkg, s.firstPkg, s.announced = nil, "", "", ""
}

func (s *stream) note(printed, message string) {
	s.file.note(s.line, s.benchmark(printed), message)
}

// benchmark names the subject of a note, before the file's suffixes are known.
func (s *stream) benchmark(printed string) bench.Benchmark {
	if certainProcs(printed, s.announced) > 1 {
		printed, _ = cutProcs(printed)
	}
	return bench.Benchmark{Package: cmp.Or(s.eventPkg, s.pkg), Name: printed}
}

func isCounted(name string) bool { return name == unit.Bytes || name == unit.Allocs }
