package input

import (
	"fmt"
	"go/format"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	variablePattern = `\bwhet(?:[VRP][0-9_]+|Calls)\b`
	helperPattern   = `\bwhet(?:Request|Form|BrokenWriter|Capture|Shares|Fake\d+)\b`
)

// helperName drops the prefix that keeps a helper clear of the user's names.
func helperName(helper string) string {
	name := strings.TrimPrefix(helper, "whet")
	return strings.ToLower(name[:1]) + name[1:]
}

// An Example is a program as far as one call, and what the old code did there.
type Example struct {
	Claim   string // ends the name of its test
	Program probe.Program
	Ran     []int // the IDs of the calls that were made, the last being the one
	// Variable names the one that Fact is of, if the old code returned and both gave something.
	Variable     string
	Fact         probe.Fact
	Panic        probe.Panic
	Text         string       // of the panic
	Share        *probe.Share // what the new code does, in place of a Fact
	Intermittent bool         // whether the new code gets it right only sometimes
}

// Line returns the example on one line, and how it spells some expressions of its variables.
func (c *Catalog) Line(e Example, exprs ...string) (line string, spelled []string) {
	p := c.print(e, true)
	mention := e.Variable
	if e.Share != nil {
		mention = e.Share.Expr + " " + e.Share.Other
	} else if len(e.Ran) > 0 && probe.IsResultOf(e.Ran[len(e.Ran)-1], e.Variable) {
		mention = "" // the line ends with that call, whose result needs no name
	}
	// The line and the expressions are renamed as one text, so that they agree on the names.
	const separator = "\x00" // which quoting keeps out of code
	texts := append([]string{strings.Join(p.lines(mention), "; ")}, exprs...)
	parts := strings.Split(c.inBrief(p, strings.Join(texts, separator)), separator)
	return parts[0], parts[1:]
}

// inBrief gives printed code the names that a message shows.
func (c *Catalog) inBrief(p *printer, text string) string {
	text, _ = c.resolve(p.rename(text))
	return regexp.MustCompile(helperPattern).ReplaceAllStringFunc(text, helperName)
}

// Test returns a test file that passes if the example goes as it did.
func (c *Catalog) Test(name string, e Example) string {
	p := c.print(e, false)
	var before, after string
	switch {
	case e.Share != nil:
		after = expectApart(e.Share)
		p.support = append(p.support, sharesSupport)
	case e.Panic == probe.OwnPanic:
		before = fmt.Sprintf("defer func() {\n%s}()\n", expect("recover()", e.Text))
	case e.Panic != probe.NoPanic:
		before = "defer func() {\nif recover() == nil {\nt.Error(\"no panic\")\n}\n}()\n"
	case e.Variable == "":
		before = "// The calls must return.\n"
	case e.Fact.Printed != "":
		after = expect(e.Fact.Expr, e.Fact.Printed)
	default:
		after = expect(e.Fact.Expr, e.Fact.Value)
	}
	switch e.Variable {
	case probe.Calls:
		before = "var " + probe.Calls + " []string\n"
		p.hints[probe.Calls] = "calls"
	case probe.Output:
		before = "whetOutput := whetCapture(t)\n"
		p.support = append(p.support, captureSupport)
	}
	body := p.rename(before + strings.Join(p.lines(after), "\n") + "\n" + after)
	if e.Intermittent {
		body = "for i := 0; i < 100 && !t.Failed(); i++ {\n" + body + "}\n"
	}
	return c.testFile(name, e.Claim, body, p.support)
}

// testFile makes a test of a function, which is named for what it claims.
func (c *Catalog) testFile(function, claim, body string, support []string) string {
	slices.Sort(support)
	// Helpers are named for the test, so that several such files can share a package.
	text := fmt.Sprintf("func Test%s%s(t *‹testing›.T) {\n%s}\n\n%s", function, claim, body, strings.Join(slices.Compact(support), "\n"))
	text = regexp.MustCompile(helperPattern).ReplaceAllStringFunc(text, func(helper string) string {
		return helperName(helper) + "For" + function + strings.TrimPrefix(claim, "KeepsBehaviour")
	})
	text = c.file("", strings.ReplaceAll(text, "whetOutput", "output"))
	if formatted, err := format.Source([]byte(text)); err == nil {
		return string(formatted)
	}
	return text
}

const captureSupport = `// whetCapture returns a function that gives what has been printed.
func whetCapture(t *‹testing›.T) func() string {
	file, err := ‹os›.CreateTemp(t.TempDir(), "stdout")
	if err != nil {
		t.Fatal(err)
	}
	stdout := ‹os›.Stdout
	‹os›.Stdout = file
	return func() string {
		‹os›.Stdout = stdout
		file.Close()
		text, _ := ‹os›.ReadFile(file.Name())
		return string(text)
	}
}
`

const sharesSupport = `// whetShares reports whether the string, slice, map or pointer a refers to the same memory as b, or as
// anything within so many steps of b.
func whetShares(a, b ‹reflect›.Value, steps int) bool {
	span := func(v ‹reflect›.Value) (start, end uintptr) {
		switch v.Kind() {
		case ‹reflect›.Slice:
			return v.Pointer(), v.Pointer() + uintptr(v.Cap())*v.Type().Elem().Size()
		case ‹reflect›.String:
			return v.Pointer(), v.Pointer() + uintptr(v.Len())
		case ‹reflect›.Map:
			return v.Pointer(), v.Pointer() + 1
		case ‹reflect›.Ptr:
			return v.Pointer(), v.Pointer() + v.Type().Elem().Size()
		}
		return 0, 0
	}
	aStart, aEnd := span(a)
	bStart, bEnd := span(b)
	shares := aStart != 0 && aStart < aEnd && aStart < bEnd && bStart < aEnd
	if steps == 0 {
		return shares
	}
	switch b.Kind() {
	case ‹reflect›.Ptr, ‹reflect›.Interface:
		shares = shares || whetShares(a, b.Elem(), steps-1)
	case ‹reflect›.Struct:
		for i := 0; i < b.NumField(); i++ {
			shares = shares || whetShares(a, b.Field(i), steps-1)
		}
	case ‹reflect›.Slice, ‹reflect›.Array:
		for i := 0; i < b.Len(); i++ {
			shares = shares || whetShares(a, b.Index(i), steps-1)
		}
	case ‹reflect›.Map:
		for _, key := range b.MapKeys() {
			shares = shares || whetShares(a, key, steps-1) || whetShares(a, b.MapIndex(key), steps-1)
		}
	}
	return shares
}
`

func expectApart(share *probe.Share) string {
	other, steps := share.Other, 0
	if share.With == probe.WithReceiver || share.With == probe.WithState || share.With == probe.WithArgument {
		// That is deep enough for a list in a map in a struct in a struct, and ends on a cycle.
		other, steps = "&"+other, 10
	}
	return fmt.Sprintf("if whetShares(‹reflect›.ValueOf(%s), ‹reflect›.ValueOf(%s), %d) {\nt.Error(%q)\n}\n", share.Expr, other, steps, share.Expr+" shares memory with "+share.Other)
}

// expect returns code that fails a test unless an expression prints as want. The probe writes
// packages by their plain names, which first become marks.
func expect(expr, want string) string {
	expr = regexp.MustCompile(`(^|\(| )(fmt|errors|io)\.([A-Z])`).ReplaceAllString(expr, "$1‹$2›.$3")
	if rest, ok := strings.CutPrefix(expr, "crc32."); ok {
		expr = "‹hash/crc32›." + rest
	}
	if operand, ok := strings.CutSuffix(expr, " == nil"); ok {
		if want == "true" {
			return fmt.Sprintf("if %s != nil {\nt.Errorf(\"got %%#v, want nil\", %[1]s)\n}\n", operand)
		}
		return fmt.Sprintf("if %s {\nt.Error(\"got nil\")\n}\n", expr)
	}
	return fmt.Sprintf("if got, want := ‹fmt›.Sprint(%s), %s; got != want {\nt.Errorf(\"got %%q, want %%q\", got, want)\n}\n", expr, strconv.QuoteToASCII(want))
}

func (c *Catalog) print(e Example, brief bool) *printer {
	p := &printer{Catalog: c, brief: brief, ran: e.Ran, variable: e.Variable, hints: map[string]string{probe.Calls: "calls"}}
	if e.Share != nil {
		p.sharers = regexp.MustCompile(variablePattern).FindAllString(e.Share.Expr+" "+e.Share.Other, -1)
	}
	for _, root := range e.Program {
		p.value(root, param{})
	}
	return p
}
