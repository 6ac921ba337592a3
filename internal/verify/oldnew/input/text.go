package input

import (
	"encoding/binary"
	"go/constant"
	"net/url"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A string that has grown past maxLength is only cut, as mutations would make it ever longer.
const maxLength = 8 << 10

// trickyTexts are what shortcuts tend to get wrong: letters whose case folding is odd, other
// spaces and digits, invalid UTF-8, and what has a meaning in patterns and formats.
var trickyTexts = []string{
	"\u017f", "\u0130", "\u0131", "\u212a", "ß", "é", "É", "Σ", "ς", "世", "😀", "e\u0301", "\u00a0", "\u0085", "\u2028", "٣", "\ufffd", "\ufeff",
	"\xff", "\x80", "\xc3", "\xe4\xb8", "\x00", "\x7f", "\t", "\n", "\r\n", "\v", " ", "  ",
	".", "*", "+", "?", "(", "[", "^", "$", "|", `\`, "%", "%s", `"`, "'", "<", "&", ",", "/", ":", "=", "-", "_", "#", ";",
}

// A textFormat is a kind of string that has to be well formed.
type textFormat int

const (
	anyText textFormat = iota
	httpMethod
	httpTarget
	requestKey // of a header, parameter or path value
)

var httpMethods = []string{"GET", "GET", "GET", "POST", "POST", "PUT", "DELETE", "HEAD"}

func (d textFormat) accepts(text string) bool {
	switch d {
	case httpMethod:
		return slices.Contains(httpMethods, text)
	case httpTarget:
		_, err := url.ParseRequestURI(text)
		return err == nil && strings.HasPrefix(text, "/") && !strings.Contains(text, " ")
	}
	return true
}

func (g *Generator) textFor(s *shape) (text string) {
	switch {
	case s.format == httpMethod:
		return pick(g, httpMethods)
	case s.format == httpTarget:
		return g.requestTarget()
	case s.format == requestKey:
		return g.key()
	case g.takesNamed(s):
		return constant.StringVal(pick(g, s.named))
	case g.fewValues && len(g.used) > 3:
		return pick(g, g.used)
	case len(g.documents) > 0 && g.oneIn(2):
		text = g.document()
	case s.kind == bytesKind && g.oneIn(4), g.oneIn(20):
		text = g.binary()
	default:
		text = g.text()
	}
	g.used = append(g.used, text)
	// Long texts come only after the first programs, and only near the start of one.
	if g.MaxLen > 2 && g.parts < 16 && g.oneIn(16) {
		return g.stretched(text)
	}
	return text
}

// key favours the names that the code asks a request for.
func (g *Generator) key() string {
	if len(g.funcDict.keys) > 0 && !g.oneIn(5) {
		return pick(g, g.funcDict.keys)
	}
	return g.word()
}

// requestTarget makes a path and a query. A word such as "GET /users/{id}" gives the path.
func (g *Generator) requestTarget() string {
	u := url.URL{Path: "/"}
	if _, route, ok := strings.Cut(g.word(), "/"); ok {
		u.Path += route
	}
	if open := strings.Index(u.Path, "{"); open >= 0 {
		_, rest, _ := strings.Cut(u.Path, "}")
		u.Path = u.Path[:open] + g.text() + rest
	} else if g.oneIn(3) {
		u.Path += g.text()
	}
	query := url.Values{}
	for !g.oneIn(3) {
		query.Add(g.key(), g.text())
	}
	u.RawQuery = query.Encode()
	return u.RequestURI()
}

// text makes a string: a short run, an earlier text, a word, pieces with a separator, random
// characters, a match of one of the code's patterns, or one piece. It may then be mutated.
func (g *Generator) text() (text string) {
	switch g.rand.IntN(12) {
	case 0:
		return strings.Repeat("a", g.rand.IntN(3))
	case 1, 2:
		if len(g.used) > 0 {
			text = pick(g, g.used)
			break
		}
		fallthrough
	case 3, 4, 5:
		text = g.word()
	case 6, 7:
		separator := pick(g, []string{"", " ", "\n", g.word(), string(g.char())})
		for i := range 1 + g.rand.IntN(g.MaxLen+1) {
			if i > 0 {
				text += separator
			}
			text += g.piece()
		}
	case 8:
		for range g.rand.IntN(2*g.MaxLen + 1) {
			text += string(g.char())
		}
	case 9, 10:
		if len(g.funcDict.patterns) > 0 {
			text = g.match(pickEarly(g, g.funcDict.patterns))
			break
		}
		fallthrough
	default:
		text = g.piece()
	}
	for g.oneIn(3) {
		text = g.mutateText(text)
	}
	return text
}

func (g *Generator) word() string {
	for _, d := range []*Dictionary{g.funcDict, g.packageDict} {
		if len(d.words) > 0 && !g.oneIn(3) {
			return pickEarly(g, d.words)
		}
	}
	return pick(g, []string{"a", "b", "ab", "Go", "key", "x1", "0", "1"})
}

// piece makes a short part of a text.
func (g *Generator) piece() string {
	switch g.rand.IntN(8) {
	case 0:
		return pick(g, trickyTexts)
	case 1:
		return string(g.char())
	case 2:
		return strconv.FormatInt(int64(g.rand.Uint64())>>(40+g.rand.IntN(24)), 10)
	case 3, 4, 5:
		if len(g.funcDict.patterns) > 0 {
			return g.match(pick(g, g.funcDict.patterns))
		}
	}
	return g.word()
}

// char favours those that the code compares with.
func (g *Generator) char() rune {
	switch g.rand.IntN(8) {
	case 0, 1:
		if n := bitsOf(g.number()); n <= unicode.MaxRune {
			return rune(n)
		}
	case 2:
		return []rune(pick(g, trickyTexts))[0]
	case 3:
		return g.rand.Int32N(pick(g, []rune{0x80, 0x800, 0x10000, unicode.MaxRune}))
	case 4:
		return ' ' + g.rand.Int32N(95)
	}
	return rune(pick(g, []byte("aabcikszAKSZ0019")))
}

// binary makes what a wire format might hold.
func (g *Generator) binary() string {
	var data []byte
	order := pick(g, []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian})
	for range g.rand.IntN(2*g.MaxLen + 2) {
		// Small numbers and single bytes count double, as tags and lengths are mostly those.
		n := pick(g, []uint64{bitsOf(g.number()), g.rand.Uint64N(5), g.rand.Uint64N(5), g.rand.Uint64N(256), g.rand.Uint64()})
		encodings := [][]byte{
			{byte(n)}, {byte(n)},
			order.AppendUint16(nil, uint16(n)), order.AppendUint32(nil, uint32(n)), order.AppendUint64(nil, n),
		}
		data = append(data, pick(g, encodings)...)
	}
	return string(data)
}

// match makes a string that a pattern matches, but for its anchors.
func (g *Generator) match(re *syntax.Regexp) (text string) {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		if len(re.Rune) == 0 {
			return ""
		}
		i := g.rand.IntN(len(re.Rune)/2) * 2
		low, high := re.Rune[i], re.Rune[i+1]
		if c := g.char(); low <= c && c <= high {
			return string(c)
		}
		return string(pick(g, []rune{low, high, low + g.rand.Int32N(min(high-low+1, 64))}))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return string(g.char())
	case syntax.OpAlternate:
		return g.match(pick(g, re.Sub))
	case syntax.OpQuest:
		times = g.rand.IntN(2)
	case syntax.OpStar:
		times = g.rand.IntN(3)
	case syntax.OpPlus:
		times = 1 + g.rand.IntN(3)
	case syntax.OpRepeat:
		times = re.Min
		if re.Max != re.Min && g.oneIn(2) {
			times = max(re.Max, re.Min+1)
		}
	}
	for range times {
		for _, sub := range re.Sub {
			if len(text) < maxLength {
				text += g.match(sub)
			}
		}
	}
	return text
}

// mutateText makes one change. It works on bytes, so it may cut a character in two.
func (g *Generator) mutateText(text string) string {
	if len(g.documents) > 0 && len(text) >= shortestDocument && !g.oneIn(4) {
		return g.mutateDocument(text)
	}
	if len(text) > maxLength {
		return text[:g.rand.IntN(maxLength)]
	}
	i := g.rand.IntN(len(text) + 1)
	j := i + g.rand.IntN(min(len(text)-i, 8)+1)
	switch g.rand.IntN(15) {
	case 0:
		return g.piece() + text
	case 1:
		return text + g.piece()
	case 2:
		return text[:i]
	case 3:
		return text[i:]
	case 4:
		return text[:i] + text[j:]
	case 5:
		return text[:i] + pick(g, trickyTexts) + text[i:]
	case 6:
		return text[:i] + g.piece() + text[j:]
	case 7:
		return text[:i] + string(g.char()) + text[min(i+1, len(text)):]
	case 8:
		b := byte(pick(g, []uint64{bitsOf(g.number()), g.rand.Uint64N(4), g.rand.Uint64()}))
		return text[:i] + string([]byte{b}) + text[min(i+1, len(text)):]
	case 9:
		return text[:j] + strings.Repeat(text[i:j], pick(g, []int{1, 1, 2, 20, 300})) + text[j:]
	case 10:
		pad := func(s string) string { return " " + s + " " }
		return pick(g, []func(string) string{strings.ToUpper, strings.ToLower, pad})(text)
	case 11, 12:
		return g.renumber(text, i)
	}
	return g.refold(text)
}

// renumber replaces the last run of digits before an offset, or else the last of all, with
// a number that the code mentions.
func (g *Generator) renumber(text string, before int) string {
	const digits = "0123456789"
	end := strings.LastIndexAny(text[:before], digits)
	if end < 0 || g.oneIn(4) {
		end = strings.LastIndexAny(text, digits)
	}
	number := strconv.FormatInt(int64(bitsOf(g.number()))+pick(g, []int64{0, 0, 0, 1, -1}), 10)
	return strings.TrimRight(text[:end+1], digits) + number + strings.TrimLeft(text[end+1:], digits)
}

// refold gives one letter another case, and prefers those that ToLower and EqualFold disagree on.
func (g *Generator) refold(text string) string {
	letters := []rune(text)
	if len(letters) == 0 {
		return text
	}
	at := g.rand.IntN(len(letters))
	for tries := 0; tries < 8 && !strings.ContainsRune("sSkKiI", letters[at]); tries++ {
		at = g.rand.IntN(len(letters))
	}
	letters[at] = unicode.SimpleFold(letters[at])
	switch {
	case strings.ContainsRune("iI", letters[at]):
		letters[at] = pick(g, []rune{letters[at], '\u0130', '\u0131'})
	case g.oneIn(2):
		letters[at] = unicode.SimpleFold(letters[at])
	}
	return string(letters)
}
