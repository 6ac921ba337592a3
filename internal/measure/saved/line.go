package saved

import (
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/base/unit"
)

var (
	// As in go test, "Benchmarking" is no name.
	nameAtEnd   = lazy.Regexp(`Benchmark(?:[^\p{Ll}\s]\S*)?$`)
	valueCell   = lazy.Regexp(`^ *[-+]?(?:[\d.]+(?:e[-+]?\d+)?|NaN|Inf) +\S+ *$`)
	resultTrace = lazy.Regexp(`\d\s*(?:ns/op|B/op|allocs/op|MB/s)|^Benchmark[^\p{Ll}\s]\S*\s+\d+(?:\s+[-+\d]|$)`)
)

func isName(word string) bool {
	return strings.HasPrefix(word, "Benchmark") && nameAtEnd().FindString(word) == word
}

// cutName finds a name that a tab follows, even if printed text is glued to its
// front.
func cutName(line string) (name, rest string, ok bool) {
	for rest = line; ; {
		var cell string
		cell, rest, ok = strings.Cut(rest, "\t")
		if !ok || logLine().MatchString(cell) || statusLine().MatchString(cell) {
			return "", "", false
		}
		name = nameAtEnd().FindString(strings.TrimRight(cell, " "))
		if name != "" {
			return name, rest, true
		}
	}
}

// numbersAlone reads a count and values that have nothing around them. Printed
// text can have that shape too ("3 4 items"), but not go test's tabs or its unit.
func numbersAlone(text string) ([]value, bool) {
	values, ok := parseNumbers(text)
	if !ok {
		return nil, false
	}
	return values, strings.Contains(text, "\t") || values[0].unit == unit.Time
}

// numbersAtEnd reads a count and values, parted by tabs, that end a line.
func numbersAtEnd(line string) ([]value, bool) {
	cells := strings.Split(strings.TrimRight(line, " \t"), "\t")
	first := len(cells)
	for first > 1 && valueCell().MatchString(cells[first-1]) {
		first--
	}
	// Printed digits may be glued to the count, whose value plays no part.
	if count := cells[first-1]; first == len(cells) || strings.TrimRight(count, "0123456789") == count {
		return nil, false
	}
	values, ok := parseNumbers("1 " + strings.Join(cells[first:], " "))
	if !ok {
		return nil, false
	}
	// go test pads every value to seven columns or more, which a printed table may not.
	isPadded := strings.LastIndexByte(cells[first], ' ') >= 7
	return values, isPadded || values[0].unit == unit.Time
}

// parseNumbers reads what follows the name in the Go benchmark format. It keeps
// units as written, except that it turns sec/op into ns/op.
func parseNumbers(text string) ([]value, bool) {
	r := benchfmt.NewReader(strings.NewReader("Benchmark "+text), "")
	if !r.Scan() {
		return nil, false
	}
	parsed, ok := r.Result().(*benchfmt.Result)
	if !ok || parsed.Iters < 1 {
		return nil, false
	}
	values := make([]value, len(parsed.Values))
	for i, v := range parsed.Values {
		switch _, err := strconv.ParseFloat(v.Unit, 64); {
		case err == nil: // a number has been split, and the columns have slipped
			return nil, false
		case v.OrigUnit != "":
			values[i] = value{v.OrigValue, v.OrigUnit}
		case v.Unit == "sec/op":
			values[i] = value{v.Value * 1e9, unit.Time}
		default:
			values[i] = value{v.Value, v.Unit}
		}
	}
	return values, true
}

func looksLikeResult(text string) bool { return resultTrace().MatchString(text) }
