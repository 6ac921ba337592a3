package proc

import (
	"errors"
	"fmt"
	"strings"
)

// Words splits a command line as a POSIX shell would, by spaces, quotes and backslashes.
// No shell runs it, so whatever a shell would act on is an error, unless it is quoted.
func Words(line string) (words []string, _ error) {
	var word strings.Builder
	var quote byte // that is open
	inWord := false
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case c == '\\' && escapes(quote, line[i+1:]):
			i++
			word.WriteByte(line[i])
		case quote != 0:
			word.WriteByte(c)
		case c == '\'' || c == '"':
			quote = c
		case strings.IndexByte(" \t\r\n", c) >= 0:
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		case strings.IndexByte("<>|&;*$`", c) >= 0, c == '~' && !inWord:
			return nil, &ShellSyntaxError{c}
		default:
			word.WriteByte(c)
		}
		inWord = true
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, nil
}

// escapes reports whether a backslash escapes what follows it. Before a letter or a digit
// it never does, so that a Windows path needs no quotes.
func escapes(quote byte, rest string) bool {
	special := map[byte]string{0: " \t'\"\\<>|&;*$`~()[]{}?#!", '"': "\"\\$`"}[quote]
	return rest != "" && strings.IndexByte(special, rest[0]) >= 0
}

// A ShellSyntaxError is a character that only a shell could act on.
type ShellSyntaxError struct{ Char byte }

func (e *ShellSyntaxError) Error() string {
	return fmt.Sprintf("%c means something to a shell, and none runs this", e.Char)
}
