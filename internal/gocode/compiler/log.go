package compiler

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

type position struct {
	sourceLine
	column int
}

// A site is a position with the inlined calls that lead to it, outermost
// first. It is never empty.
type site []position

func (s site) innermost() position { return s[len(s)-1] }
func (s site) calls() site         { return s[:len(s)-1] }
func (s site) inlined() bool       { return len(s) > 1 }

// within reports whether s is in the function of other, or in a call inlined there.
func (s site) within(other site) bool {
	return len(s) >= len(other) && slices.Equal(s[:len(other)-1], other.calls())
}

// An entry is one line of a log.
type entry struct {
	code, message string
	site          site
	details       []detail
}

// A detail is one line of an entry's explanation.
type detail struct {
	text string
	site site
}

// A log is a header and then a diagnostic a line, in the form of the Language
// Server Protocol.
type (
	header struct {
		Version int
		File    string
	}
	diagnostic struct {
		Code, Message      string
		Range              span
		RelatedInformation []struct {
			Message  string
			Location struct {
				URI   string
				Range span
			}
		}
	}
	span struct {
		Start struct{ Line, Character int }
	}
)

// parseLog reads the log of one source file.
//
// It skips lines that do not parse: go test can compile a package with and
// without its tests at once, and then two compilers write to the same file.
func parseLog(data []byte) ([]entry, error) {
	if len(data) == 0 {
		return nil, nil
	}
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var h header
	if err := json.Unmarshal(first, &h); err != nil {
		return nil, fmt.Errorf("not a log of -gcflags=-json: %w", err)
	}
	if h.Version != 0 {
		return nil, fmt.Errorf("unknown log version %d; build with -gcflags=-json=0,DIR", h.Version)
	}
	var entries []entry
	for line := range bytes.Lines(rest) {
		var d diagnostic
		if json.Unmarshal(line, &d) == nil {
			entries = append(entries, d.entry(filepath.ToSlash(h.File)))
		}
	}
	return entries, nil
}

func (d diagnostic) entry(file string) entry {
	e := entry{code: d.Code, message: d.Message, site: site{d.Range.in(file)}}
	// Each inlineLoc deepens the position that came before it.
	last := &e.site
	for _, related := range d.RelatedInformation {
		pos := related.Location.Range.in(uriFile(related.Location.URI))
		if related.Message == "inlineLoc" {
			*last = append(*last, pos)
			continue
		}
		text := strings.TrimSpace(strings.TrimPrefix(related.Message, "escflow:"))
		e.details = append(e.details, detail{text: text, site: site{pos}})
		last = &e.details[len(e.details)-1].site
	}
	return e
}

func (s span) in(file string) position {
	return position{sourceLine{file, s.Start.Line}, s.Start.Character}
}

// uriFile avoids url.Parse, which would take the start of a -trimpath name for a host.
func uriFile(uri string) string {
	escaped := strings.TrimPrefix(uri, "file://")
	file, err := url.PathUnescape(escaped)
	if err != nil {
		return escaped
	}
	return file
}
