package router

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"unicode"
)

// A pattern is a parsed "[METHOD ][HOST]/PATH".
type pattern struct {
	text        string
	constrained bool // some wildcard has a regexp or a suffix

	method, host, path string
	segments           []segment // never empty
}

// A segment is the part of a pattern between two slashes.
type segment struct {
	kind       kind
	text       string      // a literal, unescaped, or a wildcard's name
	constraint *constraint // nil unless a wildcard has a regexp or a suffix
}

// A kind says how much a segment matches. A lower kind is more specific.
type kind uint8

const (
	literal  kind = iota
	wildcard      // {name}
	catchAll      // {name...}, or a final slash, which has no name
)

// trailingSlash is the literal that stands for "{$}" in a pattern, and for a
// final slash in a request. As in ServeMux, a segment "%2F" means the same.
const trailingSlash = "/"

const blanks = " \t"

// fillsWildcard reports whether a plain wildcard matches an unescaped segment.
func fillsWildcard(text string) bool { return text != "" && text != trailingSlash }

func (p *pattern) endsInCatchAll() bool { return p.segments[len(p.segments)-1].kind == catchAll }

// splitPattern finds the three parts of a pattern, any of which may be empty.
func splitPattern(text string) (method, host, path string) {
	// A blank after the first brace may belong to a regexp.
	if i := strings.IndexAny(text, blanks+"{"); i >= 0 && text[i] != '{' {
		method, text = text[:i], strings.TrimLeft(text[i:], blanks)
	}
	if i := strings.IndexByte(text, '/'); i >= 0 {
		return method, text[:i], text[i:]
	}
	return method, text, ""
}

// parsePattern parses text. It reuses, and adds to, the compiled regexps.
func parsePattern(text string, compiled matchers) (pattern, error) {
	p := pattern{text: text}
	p.method, p.host, p.path = splitPattern(text)
	switch {
	case strings.ContainsFunc(p.method, notInToken):
		return p, fmt.Errorf("%q is not a method", p.method)
	case p.path == "" || strings.Contains(p.host, "{"):
		return p, errors.New(`the path must start with "/"`)
	}
	p.segments = make([]segment, 0, strings.Count(p.path, "/"))
	names := map[string]bool{}
	for rest := p.path; rest != ""; {
		seg, after, err := parseSegment(rest[1:], compiled)
		if err != nil {
			return p, err
		}
		if err := p.checkSpelling(rest[1:len(rest)-len(after)], after == ""); err != nil {
			return p, err
		}
		if seg.kind != literal {
			if names[seg.text] {
				return p, fmt.Errorf("two wildcards are named %q", seg.text)
			}
			names[seg.text] = true
		}
		p.segments = append(p.segments, seg)
		p.constrained = p.constrained || seg.constraint != nil
		rest = after
	}
	return p, nil
}

// checkSpelling refuses a segment, as written, that is surely a mistake.
func (p *pattern) checkSpelling(raw string, last bool) error {
	if p.method != "" && p.method != "CONNECT" && (isDots(raw) || raw == "" && !last) {
		return errors.New(`a path with "//", "." or ".." never matches, as requests are cleaned first`)
	}
	outsideBraces := raw
	if strings.HasPrefix(raw, "{") {
		outsideBraces = raw[strings.LastIndexByte(raw, '}'):]
	}
	if strings.HasPrefix(p.text, p.host+"/") && strings.ContainsAny(outsideBraces, blanks) {
		return errors.New("a blank must follow a method; in a path, write %20")
	}
	return nil
}

// parseSegment parses the segment that starts s, and returns what follows it.
func parseSegment(s string, compiled matchers) (seg segment, rest string, err error) {
	if s == "" {
		return segment{kind: catchAll}, "", nil
	}
	if s[0] != '{' {
		text, rest := cutSegment(s)
		if strings.Contains(text, "{") {
			return seg, "", fmt.Errorf("in %q, the wildcard must start the segment", text)
		}
		return segment{text: unescape(text)}, rest, nil
	}
	end := closingBrace(s)
	if end < 0 {
		return seg, "", fmt.Errorf(`%q has no closing "}"`, s)
	}
	suffix, rest := cutSegment(s[end+1:])
	seg, err = parseWildcard(s[1:end], suffix, compiled)
	if err == nil && seg.kind != wildcard && rest != "" {
		err = fmt.Errorf("%s must end the pattern", s[:end+1])
	}
	return seg, rest, err
}

// parseWildcard parses the segment "{" + inner + "}" + suffix.
func parseWildcard(inner, suffix string, compiled matchers) (seg segment, err error) {
	if inner == "$" && suffix == "" {
		return segment{text: trailingSlash}, nil
	}
	name, expr, hasExpr := strings.Cut(inner, ":")
	name, dots := strings.CutSuffix(name, "...")
	seg = segment{kind: wildcard, text: name}
	switch {
	case !isIdentifier(name):
		err = fmt.Errorf("the wildcard name %q is not a Go identifier", name)
	case strings.ContainsAny(suffix, "{}"):
		err = fmt.Errorf("only plain text may follow {%s} in its segment", inner)
	case dots && (hasExpr || suffix != ""):
		err = fmt.Errorf("{%s...} takes no regexp or suffix", name)
	case dots:
		seg.kind = catchAll
	case hasExpr && expr == "":
		err = fmt.Errorf("{%s} has an empty regexp", inner)
	case hasExpr || suffix != "":
		seg.constraint, err = compiled.constraint(expr, unescape(suffix))
	}
	return seg, err
}

// closingBrace returns the index of the brace that closes s[0], or -1. Braces
// that a regexp escapes, or lists in a character class, do not count.
func closingBrace(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '[':
			i = closingBracket(s, i)
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// closingBracket returns the end of the character class that opens at s[i].
func closingBracket(s string, i int) int {
	if strings.HasPrefix(s[i:], "[^") {
		i++
	}
	first := i + 1 // here, "]" is a member
	for i = first; i < len(s) && (s[i] != ']' || i == first); i++ {
		if s[i] == '\\' {
			i++
		} else if strings.HasPrefix(s[i:], "[:") {
			i += strings.Index(s[i:], ":]") + 1
		}
	}
	return i
}

// cutSegment splits s before its first slash.
func cutSegment(s string) (text, rest string) {
	if i := strings.IndexByte(s, '/'); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

// unescape decodes s, or leaves it as it is if it is badly escaped.
func unescape(s string) string {
	if strings.IndexByte(s, '%') < 0 {
		return s
	}
	if decoded, err := url.PathUnescape(s); err == nil {
		return decoded
	}
	return s
}

// cleanPath roots p and removes "//", "." and "..", but keeps a final slash.
func cleanPath(p string) string {
	if strings.HasPrefix(p, "/") && !strings.Contains(p, "//") && !strings.Contains(p, "/.") {
		return p
	}
	clean := path.Clean("/" + p)
	if clean != "/" && strings.HasSuffix(p, "/") {
		clean += "/"
	}
	return clean
}

func isDots(s string) bool { return s == "." || s == ".." }

func isIdentifier(s string) bool {
	for i, c := range s {
		if c != '_' && !unicode.IsLetter(c) && (i == 0 || !unicode.IsDigit(c)) {
			return false
		}
	}
	return s != ""
}

// notInToken reports whether RFC 9110 bars c from a method's name.
func notInToken(c rune) bool {
	return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
}
