package oldnew

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// These keep a message to a few lines, in bytes. The printed test has everything whole.
const (
	maxShown = 160 // of a value
	maxInput = 600 // of the input
)

// describeAll puts one or more divergences of different kinds into words.
func (t *fuzzTarget) describeAll(divergences []*divergence) (all []*Difference) {
	for _, d := range divergences {
		all = append(all, t.difference(d))
	}
	// Several tests may be pasted into one package, and so need different names.
	claims := map[Kind]string{Value: "KeepsValues", Sharing: "SharesNoMemory", Emptiness: "KeepsNilAndEmptyApart"}
	for i, diff := range all[1:] {
		diff.Test = t.test(divergences[i+1], claims[diff.Kind])
	}
	return all
}

func (d *divergence) example() input.Example {
	e := input.Example{
		Program:      d.program,
		Variable:     d.observations[oldSide].Name,
		Fact:         d.facts[oldSide],
		Share:        d.share,
		Intermittent: d.intermittent,
	}
	for _, call := range d.calls() {
		e.Ran = append(e.Ran, call.ID)
		e.Panic, e.Text = call.Panic, call.Text // those of the last call stay
	}
	return e
}

// test returns a test file whose name ends in claim, or "" if no test can show the divergence.
func (t *fuzzTarget) test(d *divergence, claim string) string {
	if t.usesSystem() {
		return "" // it would run outside the sandbox, and without the files
	}
	isInVariable := d.sharesWith(probe.WithState) || d.sharesWith(probe.WithArgument) && !probe.IsLocal(d.share.Other)
	if isInVariable && !t.pair.SameType(code.Key{Path: t.path, Name: d.share.Other}) {
		return "" // it would not compile with the old version
	}
	if d.sharesWith(probe.WithCallback) {
		return "" // a printed fake keeps only the text of its arguments
	}
	e := d.example()
	e.Claim = claim
	return t.catalog.Test(testName(t.decl.Name), e)
}

func (t *fuzzTarget) testDir() string {
	pkg := t.listings[newSide]
	dir, _ := filepath.Rel(pkg.Module.Dir, pkg.Dir) // both are absolute
	return filepath.ToSlash(dir)
}

// difference puts a divergence into words. Long values are cut around the place where they part.
func (t *fuzzTarget) difference(d *divergence) *Difference {
	diff := &Difference{Kind: d.kind, Test: t.test(d, "KeepsBehaviour"), TestDir: t.testDir()}
	if d.share != nil {
		line, names := t.catalog.Line(d.example(), d.share.Expr, d.share.Other)
		gives := sharingWords(d.share, names[0], names[1])
		diff.Input, diff.Old, diff.New = excerpt(line, 0, maxInput), gives[oldSide], gives[newSide]
	} else {
		line, names := t.catalog.Line(d.example(), d.observations[oldSide].Name, d.facts[oldSide].Expr)
		gives := [2]string{d.gives(oldSide, names[0]), d.gives(newSide, names[0])}
		common := commonPrefix(gives[oldSide], gives[newSide])
		diff.Input = excerpt(line, 0, maxInput)
		diff.Old = excerpt(gives[oldSide], common, maxShown)
		diff.New = excerpt(gives[newSide], common, maxShown)
		isCut := max(len(gives[oldSide]), len(gives[newSide])) > maxShown
		if isCut && !d.isFailure() {
			diff.Where = where(names[1], d.facts[oldSide].Value, d.facts[newSide].Value)
		}
	}
	diff.Input += d.givenFiles()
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

// gives says what one side did at the divergence. variable is the example's name for what differs.
func (d *divergence) gives(side int, variable string) string {
	r := d.runs[side]
	switch {
	case r.end == crashed:
		return r.crash
	case r.end == outOfMemory:
		return "no answer: it runs out of memory"
	case r.end != returned:
		return "no answer: it does not return"
	}
	event, observed := r.Events[len(d.calls())-1], d.observations[side]
	switch {
	case event.Panic != probe.NoPanic:
		return "a panic: " + oneLine(strings.TrimPrefix(event.Text, "runtime error: "))
	case observed.Name == probe.Output:
		return "the output " + observed.Text
	case observed.Name == probe.Written:
		return "the written files " + observed.Text
	case observed.Name == probe.Calls:
		return "callbacks with the arguments " + strings.ReplaceAll(observed.Text, `\n"`, `"`)
	case observed.Name != "" && !probe.IsResultOf(event.ID, observed.Name):
		return variable + " = " + observed.Text + " afterwards"
	}
	var results []string
	for _, s := range event.Observed {
		if probe.IsResultOf(event.ID, s.Name) {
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

// sharingWords says what each version gives, from the names that the example has for the two sides.
func sharingWords(share *probe.Share, result, other string) [2]string {
	switch share.With {
	case probe.WithCallback:
		return [2]string{
			"its callback other memory each time",
			"its callback the same memory again, so that it cannot keep what it is given",
		}
	case probe.WithArgument:
		return [2]string{
			other + " with memory of its own",
			other + " sharing memory with the argument " + result + ", so that to change one later changes the other",
		}
	case probe.WithReceiver:
		other = "its receiver " + other
	case probe.WithState:
		other = "the package variable " + other
	}
	if share.Spare {
		other += ", through spare capacity that append would write to"
	}
	return [2]string{result + " with memory of its own", result + " sharing memory with " + other}
}

func (t *fuzzTarget) raceDifference() *Difference {
	line := excerpt(t.catalog.PairLine(t.race.pair), 0, maxInput)
	if r := t.race.interleaved; r != nil { // a test has no way to pause a call
		return &Difference{Kind: Race, Input: line, Old: "the outcome of one call after the other", New: t.anomalyWords(t.race.pair, *r)}
	}
	d := &Difference{Kind: Race, Input: line, Old: "no data race", New: "a data race", RaceLog: t.race.log, TestDir: t.testDir()}
	// A write that only probe.Appended shows to the detector would not fail a printed test.
	if !strings.Contains(t.race.log, code.ProbePath+".Appended") && !t.usesSystem() {
		d.Test = t.catalog.PairTest(testName(t.decl.Name), t.race.pair)
	}
	return d
}
