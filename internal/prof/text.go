package prof

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

var errHTML = errors.New("an HTML page, not a profile; check the address, and whether it needs a login")

// isText reports whether data starts with no control characters but spacing.
// Every binary profile has some in its first few bytes.
func isText(data []byte) bool {
	return !slices.ContainsFunc(data[:min(len(data), 512)], func(b byte) bool {
		return b < ' ' && b != '\t' && b != '\n' && b != '\r'
	})
}

// parseText reads the legacy formats, which /debug/pprof serves with debug=1.
func parseText(text []byte) (*Profile, error) {
	if isHTML(text) {
		return nil, errHTML
	}
	legacy, err := profile.ParseData(text)
	if err != nil || len(legacy.SampleType) == 0 {
		return nil, fmt.Errorf("%w: it is text that starts %q", errNotProfile, firstLine(text))
	}
	var encoded bytes.Buffer
	if err := legacy.WriteUncompressed(&encoded); err != nil {
		return nil, fmt.Errorf("convert text profile: %w", err)
	}
	return decode(encoded.Bytes())
}

func isHTML(text []byte) bool {
	return strings.HasPrefix(http.DetectContentType(text), "text/html")
}

// firstLine returns the start of text, short enough to quote in an error.
func firstLine(text []byte) string {
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return string(bytes.TrimSpace(first[:min(len(first), 100)]))
}
