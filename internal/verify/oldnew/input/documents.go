package input

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A document is a text that has a syntax, such as a test's input to a parser. Most changes of
// random bytes make one invalid near its start, so these work on its tokens and lines.

const (
	// maxDocuments bounds the recorded texts that a generator keeps.
	maxDocuments = 2000
	// A text of fewer than shortestDocument bytes has too few tokens for these changes to matter.
	shortestDocument = 6
	// A longer text than longDocument is mostly cut to an excerpt, which runs faster and in which
	// a change more often falls on what matters.
	longDocument = 1 << 10
	// No change makes a document longer than maxDocument.
	maxDocument = 128 << 10
)

// trickyNumerals are the numbers at which conversions overflow or round, and other ways to write them.
var trickyNumerals = strings.Fields(`0 -0 00 1_0 0x1F 0o17 0b1 1e3 1E+3 1e-7 1e21 1e309 .5 5. 0.1 0.30000000000000004 NaN Inf
	128 256 32768 65536 2147483648 4294967296 9007199254740993 9223372036854775807 9223372036854775808
	-9223372036854775808 -9223372036854775809 9999999999999999999 18446744073709551616 100000000000000000001`)

// trickyTokens adds the escapes of common formats.
var trickyTokens = append(strings.Fields(`\n \t \\ \" \' \/ \0 \x41 \u00e9 \u0000 \ud800 \ud83d\ude00 \U0001F600 \U00110000
	&amp; &#0; &#x41; &#xD800; %20 %2F %zz ..`), trickyNumerals...)

// ShortenDocuments takes in that a program cost too much. If it has a long text, it reports so, and
// later documents are shorter.
func (g *Generator) ShortenDocuments(program probe.Program) bool {
	const most = 7 // halvings, which leave longDocument
	for v := range Walk(program) {
		if len(g.documents) > 0 && len(v.Text) > longDocument {
			g.shortened = min(g.shortened+1, most)
			return true
		}
	}
	return false
}

// documentsOfSize returns versions of a text in which something has the size n: the depth of its
// brackets, the count of one of its lines or items, or the length of a word.
func (g *Generator) documentsOfSize(text string, n int) (texts []string) {
	if len(g.documents) == 0 || text == "" || n > maxWords {
		return nil
	}
	byLines, byTokens := lines(strings.TrimSuffix(text, "\n")+"\n"), tokens(text)
	line := g.rand.IntN(len(byLines))
	byLines[line] = repeat(byLines[line], n, !g.oneIn(4))
	long := g.changeToken(tokens(text), isWord, func(word string) string { return strings.Repeat(word, n/len(word)+1)[:n] })
	texts = append(texts, strings.Join(byLines, ""), long, g.nested(tokens(text), n), g.nested(tokens(text), n))
	const separators = ",|;.&/ "
	// An item runs from one separator to the next of the same kind, or else is the word after it.
	for _, at := range g.rand.Perm(len(byTokens)) {
		if !strings.Contains(separators, byTokens[at]) || len(texts) == maxVariants {
			continue
		}
		end := at + 1 + slices.Index(byTokens[at+1:], byTokens[at])
		if end == at {
			end = min(at+2+slices.IndexFunc(byTokens[at+1:], isWord), len(byTokens))
		}
		item := strings.Join(byTokens[at:end], "")
		texts = append(texts, strings.Join(byTokens[:at], "")+repeat(item, n, g.oneIn(2))+strings.Join(byTokens[at:], ""))
	}
	return texts
}

// learnTexts keeps the texts of a recorded value, for programs to take or to borrow from.
func (g *Generator) learnTexts(sample probe.Sample) {
	if text := sample.Text; text != "" && len(g.documents) < maxDocuments && !g.isDocument[text] {
		g.isDocument[text] = true
		g.documents = append(g.documents, text)
	}
	parts := slices.Clone(sample.Items)
	if sample.Maker != nil {
		parts = sample.Maker.Args
	}
	for _, call := range sample.Then {
		parts = slices.Concat(parts, call.Args)
	}
	for _, part := range parts {
		g.learnTexts(part)
	}
}

// document returns a recorded text, or an excerpt of one, or else a piece.
func (g *Generator) document() string {
	if len(g.documents) == 0 {
		return g.piece()
	}
	text := pick(g, g.documents)
	if len(text) > longDocument {
		return g.excerpt(text)
	}
	return text
}

// excerpt returns a few lines of a text, or its start, where a binary format has its header.
func (g *Generator) excerpt(text string) string {
	start, length := 0, 1+g.rand.IntN(longDocument)
	if !g.oneIn(3) {
		start = strings.LastIndexByte(text[:g.rand.IntN(len(text))], '\n') + 1
	}
	text = text[start:min(start+length, len(text))]
	if end := strings.LastIndexByte(text, '\n'); end > 0 && !g.oneIn(8) {
		return text[:end+1]
	}
	return text
}

// tokens splits a text into words, which include numbers, and single other characters.
func tokens(text string) (all []string) {
	for text != "" {
		n := strings.IndexFunc(text, func(r rune) bool { return !isWordRune(r) })
		switch {
		case n < 0:
			n = len(text)
		case n == 0:
			_, n = utf8.DecodeRuneInString(text)
		}
		all, text = append(all, text[:n]), text[n:]
	}
	return all
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isWord(token string) bool {
	r, _ := utf8.DecodeRuneInString(token)
	return isWordRune(r)
}

func isNumeral(token string) bool { return '0' <= token[0] && token[0] <= '9' }

func lines(text string) []string { return slices.Collect(strings.Lines(text)) }

// mutateDocument makes one change.
func (g *Generator) mutateDocument(text string) string {
	if len(text) > longDocument && g.oneIn(2) {
		return g.excerpt(text)
	}
	var changed string
	switch g.rand.IntN(16) {
	case 0, 1, 2, 3, 4, 5, 6:
		changed = g.changeToken(tokens(text), isWord, g.otherWord)
	case 7:
		changed = g.changeToken(tokens(text), isNumeral, func(string) string { return pick(g, trickyNumerals) })
	case 8, 9:
		changed = g.changeToken(tokens(text), func(token string) bool { return !isWord(token) }, g.otherMark)
	case 10, 11:
		changed = g.rearrange(tokens(text), tokens(g.document()))
	case 12, 13:
		changed = g.rearrange(lines(text), lines(g.document()))
	case 14:
		changed = g.nest(tokens(text))
	default:
		changed = g.restyle(text)
	}
	return changed[:min(len(changed), max(len(text), maxDocument>>g.shortened))]
}

// changeToken changes one of some kind, if a few tries find one, or else any.
func (g *Generator) changeToken(all []string, isOfKind func(string) bool, change func(string) string) string {
	at := g.rand.IntN(len(all))
	for tries := 0; tries < 32 && !isOfKind(all[at]); tries++ {
		at = g.rand.IntN(len(all))
	}
	all[at] = change(all[at])
	return strings.Join(all, "")
}

// otherWord mostly keeps the word and adds to it, which leaves a name a name and a string a string.
func (g *Generator) otherWord(word string) string {
	var odd string
	switch g.rand.IntN(12) {
	case 0:
		return g.refold(word)
	case 1:
		return pick(g, []string{"", strings.ToUpper(word), g.word(), pick(g, tokens(g.document()+" "))})
	case 2:
		return g.stretched(word)
	case 3:
		return pick(g, trickyTokens)
	case 4:
		odd = pick(g, trickyTokens)
	case 5:
		odd = string([]byte{byte(g.rand.IntN(256))})
	case 6, 7:
		odd = string(g.char())
	default:
		odd = pick(g, trickyTexts)
	}
	at := pick(g, []int{0, len(word), g.rand.IntN(len(word) + 1)})
	return word[:at] + odd + word[at:]
}

// otherMark changes punctuation or a space.
func (g *Generator) otherMark(mark string) string {
	odd := pick(g, []string{pick(g, trickyTexts), string(g.char()), g.piece()})
	return pick(g, []string{pick(g, relativesOf(mark)), pick(g, relativesOf(mark)), odd, odd + mark, mark + odd})
}

// rearrange drops, repeats, moves or replaces a run of tokens or lines. Another document's may come in.
func (g *Generator) rearrange(units, others []string) string {
	start, end := g.span(len(units))
	before, run, after := strings.Join(units[:start], ""), strings.Join(units[start:end], ""), strings.Join(units[end:], "")
	from, to := g.span(len(others))
	borrowed := strings.Join(others[from:to], "")
	switch g.rand.IntN(9) {
	case 0:
		return before + after
	case 1:
		return before + run // it ends early
	case 2:
		return run + before + after
	case 3:
		return before + run + run + after
	case 4:
		return before + g.repeated(run) + after
	case 5:
		return before + borrowed + after
	case 6:
		return before + strings.Join(others[from:], "")
	}
	return before + run + borrowed + after
}

// span picks a short run of n things.
func (g *Generator) span(n int) (start, end int) {
	if n == 0 {
		return 0, 0
	}
	start = g.rand.IntN(n)
	return start, start + 1 + g.rand.IntN(min(n-start, 6))
}

// count returns a number of repetitions at which a limit may lie.
func (g *Generator) count() int {
	const most = 2100
	return min(g.threshold(most, 3, 3, 9, 9, 17, 33, 65, 130, 260), most>>g.shortened)
}

// repeated gives a run many times. Its first word may count up, as keys must differ.
func (g *Generator) repeated(run string) string { return repeat(run, g.count(), g.oneIn(2)) }

func repeat(run string, times int, counts bool) string {
	all := tokens(run)
	word := slices.IndexFunc(all, isWord)
	if !counts || word < 0 {
		return strings.Repeat(run, min(times, maxDocument/(len(run)+1)))
	}
	head, tail := strings.Join(all[:word+1], ""), strings.Join(all[word+1:], "")
	var b strings.Builder
	for i := 0; i < times && b.Len() < maxDocument; i++ {
		b.WriteString(head + strconv.Itoa(i) + tail)
	}
	return b.String()
}

// nest repeats an opening bracket and its closing one, perhaps with what follows the first.
func (g *Generator) nest(all []string) string { return g.nested(all, g.count()) }

// nested takes any token for a bracket if there is none, as quotation in Markdown needs no closing.
func (g *Generator) nested(all []string, depth int) string {
	const opening, closing = "([{<", ")]}>"
	var opens []int
	for i, token := range all {
		if strings.Contains(opening, token) {
			opens = append(opens, i)
		}
	}
	if len(opens) == 0 || g.oneIn(6) {
		at := g.rand.IntN(len(all))
		all[at] = repeat(strings.Join(all[at:min(at+1+g.rand.IntN(2), len(all))], ""), depth, false) + all[at]
		return strings.Join(all, "")
	}
	at := pick(g, opens)
	closer := string(closing[strings.Index(opening, all[at])])
	end := matching(all, at, closer)
	// In {a = 1} it is "{a = " that can be repeated, and in [1] only "[".
	lead := strings.Join(all[at:at+1+g.rand.IntN(min(end-at, 6))], "")
	if g.oneIn(2) {
		lead = all[at]
	}
	all[at] = repeat(lead, depth, false) + all[at]
	return strings.Join(slices.Insert(all, end, strings.Repeat(closer, depth)), "")
}

// matching returns the index of the token that closes a bracket, or else the end.
func matching(all []string, open int, closer string) int {
	depth := 0
	for i := open; i < len(all); i++ {
		switch all[i] {
		case all[open]:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(all)
}

// restyle writes a whole text as another system or author might.
func (g *Generator) restyle(text string) string {
	swap := func(from, to string) string { return strings.ReplaceAll(text, from, to) }
	switch g.rand.IntN(8) {
	case 0, 1:
		return swap("\n", "\r\n")
	case 2:
		return swap("\n", pick(g, []string{"\r", " \n", "\n\n", "\n\t"}))
	case 3:
		return swap(" ", pick(g, []string{"\t", "", "  ", "\u00a0"}))
	case 4:
		return swap(`"`, "'")
	case 5:
		return pick(g, []string{"\ufeff", "\n", " "}) + text
	case 6:
		return strings.TrimRight(text, "\r\n")
	}
	return strings.ToUpper(text)
}
