package fixture

import (
	"bytes"
	"strings"
)

func Direct(text, sep string) (kept []string) {
	for _, line := range strings.Split(text, sep) { // want "strings.SplitSeq"
		text = ""
		defer func() { kept = append(kept, line) }()
	}
	return kept
}

func Variable(text string) (n int) {
	words := strings.Fields(text) // want "strings.FieldsSeq"
	text = "changed"
	for range words {
		n++
	}
	return n
}

func Bytes(text []byte) (longest int) {
	for _, line := range bytes.SplitAfter(text, []byte("\n")) { // want "bytes.SplitAfterSeq"
		longest = max(longest, len(bytes.TrimSpace(line)))
	}
	return longest
}
