package prof

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errHTML = errors.New("an HTML page, not a profile; check the address, and whether it needs a login")

// modernise has google/pprof convert what the decoder does not read: the legacy
// formats, for which it failed with cause, and profiles that ask for frames to
// be dropped, which Go's never do.
func modernise(data []byte, cause error) ([]byte, error) {
	p, err := parseLegacy(data, cause)
	if err != nil {
		return nil, err
	}
	if err := p.RemoveUninteresting(); err != nil {
		return nil, fmt.Errorf("invalid profile: %w", err)
	}
	var encoded bytes.Buffer
	if err := p.WriteUncompressed(&encoded); err != nil {
		return nil, fmt.Errorf("convert profile: %w", err)
	}
	return encoded.Bytes(), nil
}

func parseLegacy(data []byte, cause error) (*profile.Profile, error) {
	if cause == nil {
		p, err := profile.ParseUncompressed(data)
		if err == nil {
			err = p.CheckValid()
		}
		if err != nil {
			return nil, fmt.Errorf("invalid profile: %w", err)
		}
		return p, nil
	}
	if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil && isText(text) {
		data = tidyLines(text)
	}
	if isText(data) || bytes.HasPrefix(data, []byte{0, 0, 0, 0}) { // as the binary CPU format does
		margins := readMarginalia(data)
		if err := margins.check(); err != nil {
			return nil, err
		}
		if p, err := profile.ParseData(data); err == nil && len(p.SampleType) > 0 {
			margins.addTo(p)
			return p, nil
		}
	}
	return nil, explainUnread(data, cause)
}

// tidyLines undoes what editors and terminals do to the ends of lines.
func tidyLines(text []byte) []byte {
	tidy := make([]byte, 0, len(text)+1)
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		tidy = append(append(tidy, bytes.TrimRight(line, " \t")...), '\n')
	}
	return tidy
}

// isText reports whether data starts with no control characters but spacing.
// Every binary profile has some in its first few bytes.
func isText(data []byte) bool {
	return !slices.ContainsFunc(data[:min(len(data), 512)], func(b byte) bool {
		return b < ' ' && b != '\t' && b != '\n' && b != '\r'
	})
}

func isHTML(text []byte) bool {
	return strings.HasPrefix(http.DetectContentType(text), "text/html")
}

// firstLine returns the start of text, short enough to quote in an error.
func firstLine(text []byte) string {
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return string(bytes.TrimSpace(first[:min(len(first), 100)]))
}
