package fixture

import (
	"bytes"
	"math"
	"strings"
	"unicode"
)

func isKey(r rune) bool {
	return 'A' <= r && r <= 'Z' || 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '_' || r == '.' // want "look r up in isKeyTable"
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) // want "look ASCII characters up"
}

func isPlain(r rune) bool { // want "look r up in isPlainTable"
	switch r {
	case '"', '\\', '/', '\n', '\t', '<', '>', '&':
		return false
	}
	return true
}

func isBreak(r rune) bool { // want "look ASCII characters up"
	if r == '-' || unicode.In(r, unicode.Han, unicode.Punct) {
		return true
	} else if r < 0 {
		return false
	}
	return unicode.IsSpace(r)
}

func isSign(r rune) bool {
	return !strings.ContainsRune("+-*/", r) // want "look r up"
}

func beyond(r rune) bool {
	return r == 'a' || r == 'c' || r == 'e' || r == 'g' || r == 'i' || r > 200 // want "look ASCII characters up"
}

func isAccented(r rune) bool {
	return strings.ContainsRune("aé\ufffd", r) // want "look ASCII characters up"
}

func hexValue(c byte) int { // want "look c up in hexValueTable"
	switch {
	case '0' <= c && c <= '9':
		return int(c - '0')
	case 'a' <= c && c <= 'f':
		return int(c-'a') + 10
	case 'A' <= c && c <= 'F':
		return int(c-'A') + 10
	}
	return -1
}

func swapCase(r rune) rune { // want "look ASCII characters up"
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

func Mapped() (answers []int) {
	for i := -2; i < 300; i++ {
		answers = append(answers, hexValue(byte(i)), int(swapCase(rune(i))))
	}
	return answers
}

func Searched() (answers []bool) {
	for i := range 256 {
		c := byte(i)
		answers = append(answers, strings.Contains("aé", string(c)) || bytes.IndexByte([]byte("bü"), c) > 0) // want "look c up"
	}
	return answers
}

// Runes tries each test on all of Latin-1 and past both of its ends.
func Runes() (answers []bool) {
	runes := []rune{math.MinInt32, math.MaxInt32, '生', unicode.ReplacementChar}
	for r := rune(-2); r < 300; r++ {
		runes = append(runes, r)
	}
	for _, r := range runes {
		answers = append(answers, isKey(r), isWord(r), isPlain(r), isBreak(r), isSign(r), beyond(r), isAccented(r))
	}
	return answers
}

func Bytes() (answers []bool) {
	for i := range 256 {
		c := byte(i)
		answers = append(answers, isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'f' || unicode.IsUpper(rune(c))) // want "look c up"
	}
	return answers
}

func Skip(s string, i int) int {
	for i != len(s) && strings.IndexByte("ab/", s[i]) >= 0 { // want "look s[i] up"
		i++
	}
	return i
}

func Neither(c byte, flip bool) bool {
	return flip == !('a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9') // want "in neitherTable"
}

const (
	separator = '/'
	signs     = "+-"
)

func IsOperator(c byte) bool {
	return c == separator || strings.IndexByte(signs, c) >= 0 // want "look c up"
}

func IsVowel(c byte) (bool, byte) {
	const vowels = "aeiou"
	return strings.IndexByte(vowels, c) >= 0, c // want "assumes that whoever changes vowels"
}
