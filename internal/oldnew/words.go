package oldnew

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/oldnew/probe"
)

// maxShown bounds a value in a message, in bytes. The test has it whole.
const maxShown, maxInput = 160, 600

func (t *trial) difference(d *divergence) *Difference {
	e := input.Example{Program: d.program, Subject: d.sights[before].Name, Fact: d.facts[before], Repeats: d.sometimes}
	for _, call := range d.calls() {
		e.Ran, e.Panic, e.Text = append(e.Ran, call.ID), call.Panic, call.Text
	}
	line, subject := t.catalog.Line(e)
	gives := [2]string{d.gives(before, subject), d.gives(after, subject)}
	common := 0
	for common < min(len(gives[before]), len(gives[after])) && gives[before][common] == gives[after][common] {
		common++
	}
	diff := &Difference{
		Input: excerpt(line, 0, maxInput), Old: excerpt(gives[before], common, maxShown), New: excerpt(gives[after], common, maxShown),
		Test: t.catalog.Test(testName(t.decl.Name), e),
	}
	if d.sometimes {
		diff.New += " on some runs"
	}
	return diff
}

// gives words what one side did at the divergence.
func (d *divergence) gives(side int, subject string) string {
	r := d.runs[side]
	switch {
	case r.end == crashed:
		return r.crash
	case r.end == outOfMemory:
		return "no answer: it runs out of memory"
	case r.end != returned:
		return "no answer: it does not return"
	}
	event, sight := r.Events[len(d.calls())-1], d.sights[side]
	switch {
	case event.Panic != probe.NoPanic:
		return "a panic: " + oneLine(strings.TrimPrefix(event.Text, "runtime error: "))
	case sight.Name == probe.Output:
		return "the output " + sight.Text
	case sight.Name == probe.Calls:
		return "callbacks with the arguments " + strings.ReplaceAll(sight.Text, `\n"`, `"`)
	case sight.Name != "" && !isResultOf(event.ID, sight.Name):
		return subject + " = " + sight.Text + " afterwards"
	}
	var results []string
	for _, s := range event.Seen {
		if isResultOf(event.ID, s.Name) {
			results = append(results, s.Text)
		}
	}
	if len(results) == 0 {
		return "a normal return"
	}
	return strings.Join(results, ", ")
}

// oneLine keeps a panic's text from steering a terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

// excerpt cuts a text to about size bytes, around an offset.
func excerpt(text string, at, size int) string {
	if len(text) <= size {
		return text
	}
	start := max(0, min(at-size/3, len(text)-size))
	for start > 0 && !utf8.RuneStart(text[start]) {
		start--
	}
	cut := strings.ToValidUTF8(text[start:start+size], "")
	if start+size < len(text) {
		cut += "…"
	}
	if start > 0 {
		cut = "…" + cut
	}
	return cut
}

// testName turns version.string into VersionString.
func testName(function string) (name string) {
	for part := range strings.SplitSeq(function, ".") {
		first, n := utf8.DecodeRuneInString(part)
		name += string(unicode.ToUpper(first)) + part[n:]
	}
	return name
}
