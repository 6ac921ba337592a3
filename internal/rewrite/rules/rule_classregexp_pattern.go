package rules

// This file has the part of class-regexp that reads a pattern and writes its function.
//
// The function takes as many bytes as it can for each step, and never goes back. That finds
// a match if there is one, so long as no step of varying length takes a byte that could
// start what follows it. Bytes can stand for runes where a class has no rune beyond ASCII,
// or has all of them and does not count them: invalid UTF-8 is such a rune too.

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mostSteps keeps the function short enough to read.
const mostSteps = 8

// A classPattern is a row of steps.
type classPattern struct {
	text           string
	atStart, atEnd bool
	steps          []classStep
}

// A classStep is a class and how often it repeats.
type classStep struct {
	set         byteSet
	least, most int // most is -1 for no limit
	// word is the text of a step that stands for plain characters. Its set has the first of them.
	word   string
	isLazy bool // it takes as few as it can, which shows only in where a match ends
}

func parseClasses(text string) (p classPattern, ok bool) {
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return p, false
	}
	p.text = text
	parts := sequenceOf(tree)
	if p.atStart = parts[0].Op == syntax.OpBeginText; p.atStart {
		parts = parts[1:]
	}
	if p.atEnd = len(parts) > 0 && parts[len(parts)-1].Op == syntax.OpEndText; p.atEnd {
		parts = parts[:len(parts)-1]
	}
	for _, part := range parts {
		step, ok := asClassStep(part)
		if !ok {
			return p, false
		}
		p.add(step)
	}
	isPlainText := every(parts, func(part *syntax.Regexp) bool { return part.Op == syntax.OpLiteral })
	if isPlainText || len(p.steps) > mostSteps || slices.ContainsFunc(p.steps, classStep.looksLikePlaceholder) {
		return p, false
	}
	if !p.atStart {
		return p, !p.atEnd && len(p.steps) == 1 && p.steps[0].least == 1
	}
	if !p.neverGoesBack() {
		return p, false
	}
	if !p.atEnd {
		p.stopEarly()
	}
	return p, p.atEnd || len(p.steps) > 0
}

// looksLikePlaceholder reports whether [change.helper] might fill in a part of the word.
func (s classStep) looksLikePlaceholder() bool {
	return strings.Contains(s.word, "$name") || strings.Contains(s.word, "$") && strings.Contains(s.word, ".")
}

// stopEarly drops what a match need not have at its end. The library does not read that either.
func (p *classPattern) stopEarly() {
	for len(p.steps) > 0 && p.steps[len(p.steps)-1].least == 0 {
		p.steps = p.steps[:len(p.steps)-1]
	}
	if last := len(p.steps) - 1; last >= 0 {
		p.steps[last].most = p.steps[last].least
	}
}

// add joins plain characters into words.
func (p *classPattern) add(step classStep) {
	if last := len(p.steps) - 1; last >= 0 && step.word != "" && p.steps[last].word != "" {
		p.steps[last].word += step.word
		return
	}
	p.steps = append(p.steps, step)
}

// sequenceOf lists what must match in turn, with a literal split into its characters.
func sequenceOf(re *syntax.Regexp) (parts []*syntax.Regexp) {
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			parts = append(parts, sequenceOf(sub)...)
		}
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			parts = append(parts, &syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags, Rune: []rune{r}})
		}
	default:
		parts = append(parts, re)
	}
	return parts
}

func asClassStep(re *syntax.Regexp) (step classStep, ok bool) {
	step.least, step.most = 1, 1
	switch re.Op {
	case syntax.OpStar:
		step.least, step.most = 0, -1
	case syntax.OpPlus:
		step.most = -1
	case syntax.OpQuest:
		step.least = 0
	case syntax.OpRepeat:
		step.least, step.most = re.Min, re.Max
	default:
		if re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0 {
			step.word = string(re.Rune)
		}
		step.set, ok = classBytes(re)
		return step, ok
	}
	step.isLazy = re.Flags&syntax.NonGreedy != 0
	repeated := sequenceOf(re.Sub[0])
	step.set, ok = classBytes(repeated[0])
	return step, ok && len(repeated) == 1 && step.most != 0
}

// classBytes returns the bytes of a class that has some but not all of ASCII, and either
// all other runes or none.
func classBytes(re *syntax.Regexp) (set byteSet, ok bool) {
	var ranges []rune
	switch re.Op {
	case syntax.OpCharClass:
		ranges = re.Rune
	case syntax.OpAnyCharNotNL:
		ranges = []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	case syntax.OpLiteral:
		r := re.Rune[0]
		ranges = []rune{r, r}
		for other := unicode.SimpleFold(r); re.Flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
			ranges = append(ranges, other, other)
		}
	}
	for bounds := range slices.Chunk(ranges, 2) {
		low, high := bounds[0], bounds[1]
		if high >= utf8.RuneSelf && (low > utf8.RuneSelf || high != unicode.MaxRune) {
			return set, false
		}
		for c := low; c <= min(high, rune(len(set)-1)); c++ {
			set[c] = true
		}
	}
	return set, slices.Contains(set[:], true) && slices.Contains(set[:], false)
}

func (p classPattern) neverGoesBack() bool {
	for i, step := range p.steps {
		if countsRunes := step.least > 1 || step.most != -1; countsRunes && !step.set.isASCII() {
			return false
		}
		if step.least == step.most {
			continue
		}
		for _, next := range p.steps[i+1:] {
			if step.set.overlaps(next.set) {
				return false
			}
			if next.least > 0 {
				break
			}
		}
	}
	return true
}

// template returns a helper that matches text of the given type.
func (p classPattern) template(textType string) string {
	code := fmt.Sprintf("// $name reports whether s matches %s.\nfunc $name(s %s) bool {\n", quote(p.text), textType)
	if !p.atStart {
		if c, ok := p.steps[0].onlyByte(); ok {
			return code + fmt.Sprintf("return $%s.IndexByte(s, %q) >= 0\n}", choice(textType == "string", "strings", "bytes"), c)
		}
		return code + fmt.Sprintf("for i := 0; i < len(s); i++ {\nif %s {\nreturn true\n}\n}\nreturn false\n}", p.steps[0].set.test("s[i]"))
	}
	lines, assign := []string{"i := 0"}, ":="
	for _, step := range p.steps {
		if step.isCounted() {
			lines, assign = append(lines, "start "+assign+" i"), "="
		}
		lines = append(lines, step.code(textType))
	}
	return code + strings.Join(lines, "\n") + "\nreturn " + choice(p.atEnd, "i == len(s)", "true") + "\n}"
}

// canReplace reports whether each match is one character of a class, or a whole run of them.
func (p classPattern) canReplace() bool {
	step := p.steps[0]
	return !p.atStart && (step.most == 1 || step.most == -1 && !step.isLazy)
}

// replacingTemplate returns a helper that replaces every match. Like the library, it always makes a copy.
func (p classPattern) replacingTemplate() string {
	const code = `// $name returns a copy of s in which text replaces each match of %s.
func $name(s, text string) string {
	var b $strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		%s
		b.WriteString(s[copied:i])
		b.WriteString(text)
		%s
		copied = i
	}
	b.WriteString(s[copied:])
	return b.String()
}`
	step, skipMatch := p.steps[0], "i++"
	if step.most == -1 {
		skipMatch = classStep{set: step.set, most: -1}.code("string")
	} else if !step.set.isASCII() {
		skipMatch = "_, size := $utf8.DecodeRuneInString(s[i:])\ni += size"
	}
	findMatch := "if " + step.set.testAbsent("s[i]") + " {\ni++\ncontinue\n}"
	if c, ok := step.onlyByte(); ok {
		findMatch = fmt.Sprintf("gap := $strings.IndexByte(s[i:], %q)\nif gap < 0 {\nbreak\n}\ni += gap", c)
	}
	return fmt.Sprintf(code, quote(p.text), findMatch, skipMatch)
}

// onlyByte returns the member of a class of one. The library searches for that many bytes at a
// time, so a loop would lose on long text.
func (s classStep) onlyByte() (c rune, ok bool) {
	first := slices.Index(s.set[:], true)
	return rune(first), !slices.Contains(s.set[first+1:], true)
}

// isCounted reports whether the step's code needs to know where it started.
func (s classStep) isCounted() bool { return s.most != 1 && (s.least > 0 || s.most > 0) }

// code moves i over the step, or returns false.
func (s classStep) code(textType string) string {
	takes := "i < len(s) && " + s.set.test("s[i]")
	switch {
	case len(s.word) > 1:
		next := fmt.Sprintf(choice(textType == "string", "s[i:i+%d]", "string(s[i:i+%d])"), len(s.word))
		return fmt.Sprintf("if len(s)-i < %d || %s != %q {\nreturn false\n}\ni += %[1]d", len(s.word), next, s.word)
	case s.least == 1 && s.most == 1:
		return "if i == len(s) || " + s.set.testAbsent("s[i]") + " {\nreturn false\n}\ni++"
	case s.most == 1:
		return "if " + takes + " {\ni++\n}"
	case s.most > 0:
		takes = fmt.Sprintf("i-start < %d && %s", s.most, takes)
	}
	code := "for " + takes + " {\ni++\n}"
	if s.least > 0 {
		code += "\nif " + choice(s.least == 1, "i == start", fmt.Sprintf("i-start < %d", s.least)) + " {\nreturn false\n}"
	}
	return code
}
