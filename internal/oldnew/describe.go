package oldnew

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/oldnew/probe"
)

// maxShown bounds a value in a message, in bytes. The test has it whole.
const maxShown, maxInput = 160, 600

func (t *fuzzTarget) describeAll(divergences []*divergence) (all []*Difference) {
	for _, d := range divergences {
		all = append(all, t.difference(d))
	}
	// Several tests may be pasted into one package, and so need different names.
	for i, diff := range all[1:] {
		claim := map[Kind]string{Value: "KeepsValues", Sharing: "SharesNoMemory", Emptiness: "KeepsNilAndEmptyApart"}[diff.Kind]
		diff.Test = t.test(divergences[i+1], claim)
	}
	return all
}

func (d *divergence) example() input.Example {
	e := input.Example{Program: d.program, Variable: d.observations[oldSide].Name, Fact: d.facts[oldSide], Share: d.share, Intermittent: d.intermittent}
	for _, call := range d.calls() {
		e.Ran, e.Panic, e.Text = append(e.Ran, call.ID), call.Panic, call.Text
	}
	return e
}

func (t *fuzzTarget) test(d *divergence, claim string) string {
	if d.share != nil && d.share.With == probe.WithState && !t.pair.SameType(code.Key{Path: t.path, Name: d.share.Other}) {
		return ""
	}
	if d.share != nil && d.share.With == probe.WithCallback {
		return "" // a printed fake keeps only the text of its arguments
	}
	e := d.example()
	e.Claim = claim
	return t.catalog.Test(testName(t.decl.Name), e)
}

func (t *fuzzTarget) difference(d *divergence) *Difference {
	diff := &Difference{Kind: d.kind, Test: t.test(d, "KeepsBehaviour")}
	if d.share != nil {
		line, names := t.catalog.Line(d.example(), d.share.Expr, d.share.Other)
		gives := sharingWords(d.share, names[0], names[1])
		diff.Input, diff.Old, diff.New = excerpt(line, 0, maxInput), gives[oldSide], gives[newSide]
	} else {
		line, names := t.catalog.Line(d.example(), d.observations[oldSide].Name, d.facts[oldSide].Expr)
		gives := [2]string{d.gives(oldSide, names[0]), d.gives(newSide, names[0])}
		common := commonPrefix(gives[oldSide], gives[newSide])
		diff.Input, diff.Old, diff.New = excerpt(line, 0, maxInput), excerpt(gives[oldSide], common, maxShown), excerpt(gives[newSide], common, maxShown)
		if isCut := max(len(gives[oldSide]), len(gives[newSide])) > maxShown; isCut && !d.isFailure() {
			diff.Where = where(names[1], d.facts[oldSide].Value, d.facts[newSide].Value)
		}
	}
	if d.intermittent {
		diff.New += " on some runs"
	}
	return diff
}

func commonPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// where names the place at which two long values part, given the first expression that differs.
func where(expr, old, now string) string {
	const shown = 24 // bytes from that place on
	expr = excerpt(expr, 0, maxShown)
	if max(len(old), len(now)) <= shown {
		return fmt.Sprintf("%s is %s against %s", expr, spellShort(old), spellShort(now))
	}
	at := commonPrefix(old, now)
	from := func(text string) string {
		if at == len(text) {
			return "the end"
		}
		return strconv.Quote(text[at:min(len(text), at+shown)])
	}
	return fmt.Sprintf("%s has %d bytes against %d, and at byte %d has %s against %s", expr, len(old), len(now), at, from(old), from(now))
}

// spellShort quotes a fact's value, unless it is a number or a truth value.
func spellShort(value string) string {
	if _, err := strconv.ParseFloat(value, 64); err == nil || value == "true" || value == "false" {
		return value
	}
	return strconv.Quote(value)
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
	event, sight := r.Events[len(d.calls())-1], d.observations[side]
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
	for _, s := range event.Observed {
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
