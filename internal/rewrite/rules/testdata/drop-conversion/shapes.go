package fixture

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
)

type name string

var word = regexp.MustCompile(`(\w)(\pL*)|\x{fffd}`)

func Writes(s string, who name, data []byte) (string, string, int) {
	var b bytes.Buffer
	n, _ := b.Write([]byte(s)) // want "convert nothing in 4 calls"
	b.Write([]byte(who))
	b.WriteString(string(data))
	var sb strings.Builder
	io.WriteString(&sb, string(data))
	return b.String(), sb.String(), n
}

func ToStrings(s, t string, r rune, c byte) []any {
	return []any{
		bytes.Compare([]byte(s), []byte(t)), // want "15 calls"
		bytes.Contains([]byte(s), []byte("a")),
		bytes.ContainsAny([]byte(s), t),
		bytes.ContainsRune([]byte(s), r),
		bytes.Count([]byte(s), []byte(t)),
		bytes.EqualFold([]byte(s), []byte(t)),
		bytes.HasPrefix([]byte(s), []byte(t)),
		bytes.HasSuffix([]byte(s), []byte(t)),
		bytes.Index([]byte(s), []byte(t)),
		bytes.IndexAny([]byte(s), t),
		bytes.IndexByte([]byte(s), c),
		bytes.IndexRune([]byte(s), utf8.RuneError),
		bytes.LastIndex([]byte(s), []byte(t)),
		bytes.LastIndexAny([]byte(s), t),
		bytes.LastIndexByte([]byte(s), c),
	}
}

func ToBytes(data, other []byte) []any {
	return []any{
		strings.HasPrefix(string(data), "a"), // want "6 calls"
		strings.Index(string(data), string(other)),
		word.MatchString(string(data)),
		word.FindAllStringSubmatchIndex(string(data), -1),
		utf8.RuneCountInString(string(data)),
		append(other, string(data)...),
	}
}

func Patterns(s string) []any {
	matched, err := regexp.Match(s, []byte(s)) // want "10 calls"
	first, size := utf8.DecodeRune([]byte(s))
	last, _ := utf8.DecodeLastRune([]byte(s))
	return []any{
		matched, err, first, size, last, utf8.Valid([]byte(s)), utf8.FullRune([]byte(s)),
		word.Match([]byte(s)), word.FindIndex([]byte(s)), word.FindAllIndex([]byte(s), 2),
		word.FindSubmatchIndex([]byte(s)), word.FindAllSubmatchIndex([]byte(s), -1),
	}
}

func BothWays(s, t string) []string {
	return []string{
		string(bytes.Replace([]byte(s), []byte(t), []byte("-"), 2)), // want "14 calls"
		string(bytes.ReplaceAll([]byte(s), []byte(t), []byte("-"))),
		string(bytes.ToLower([]byte(s))),
		string(bytes.ToUpper([]byte(s))),
		string(bytes.ToTitle([]byte(s))),
		string(bytes.Trim([]byte(s), t)),
		string(bytes.TrimLeft([]byte(s), t)),
		string(bytes.TrimRight([]byte(s), t)),
		string(bytes.TrimPrefix([]byte(s), []byte(t))),
		string(bytes.TrimSuffix([]byte(s), []byte(t))),
		string(bytes.TrimSpace([]byte(s))),
		string(word.Find([]byte(s))),
		string(word.ReplaceAll([]byte(s), []byte("$2$1"))),
		string(word.ReplaceAllLiteral([]byte(s), []byte(t))),
	}
}

func Held(data []byte, n int) bool {
	line := string(data)
	return n > 0 && strings.Contains(line, "a") // want "convert nothing"
}
