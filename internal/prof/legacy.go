package prof

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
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
		data = text
	}
	if isText(data) || bytes.HasPrefix(data, []byte{0, 0, 0, 0}) { // as the binary CPU format does
		if p, err := profile.ParseData(data); err == nil && len(p.SampleType) > 0 {
			nameFromComments(p, data)
			return p, nil
		}
	}
	return nil, explainUnread(data, cause)
}

// isText reports whether data starts with no control characters but spacing.
// Every binary profile has some in its first few bytes.
func isText(data []byte) bool {
	return !slices.ContainsFunc(data[:min(len(data), 512)], func(b byte) bool {
		return b < ' ' && b != '\t' && b != '\n' && b != '\r'
	})
}

// nameFromComments gives locations the symbols that Go writes beneath each
// stack with debug=1, which pprof would need the binary for. Frames that the comments leave
// out are the runtime's own, and are dropped.
func nameFromComments(p *profile.Profile, text []byte) {
	comment := regexp.MustCompile(`(?m)^#\s+0x([0-9a-f]+)\s+(\S.*)\+0x[0-9a-f]+\s+(\S.*):(\d+)\s*$`)
	functions := map[[2]string]*profile.Function{}
	lines := map[uint64]profile.Line{}
	for row := range bytes.Lines(text) {
		m := comment.FindSubmatch(row)
		if m == nil {
			continue
		}
		key := [2]string{string(m[2]), string(m[3])}
		if functions[key] == nil {
			functions[key] = &profile.Function{ID: uint64(len(p.Function) + 1), Name: key[0], SystemName: key[0], Filename: key[1]}
			p.Function = append(p.Function, functions[key])
		}
		address, _ := strconv.ParseUint(string(m[1]), 16, 64) // One too large matches no location.
		number, _ := strconv.ParseInt(string(m[4]), 10, 32)
		lines[address] = profile.Line{Function: functions[key], Line: number}
	}
	if len(lines) == 0 {
		return
	}
	for _, loc := range p.Location {
		if l, ok := lines[loc.Address]; ok {
			loc.Line = []profile.Line{l}
		}
	}
	for _, s := range p.Sample {
		s.Location = slices.DeleteFunc(s.Location, func(loc *profile.Location) bool { return len(loc.Line) == 0 })
	}
	p.DropFrames, p.KeepFrames = "", "" // The runtime has done that.
}

func isHTML(text []byte) bool {
	return strings.HasPrefix(http.DetectContentType(text), "text/html")
}

// firstLine returns the start of text, short enough to quote in an error.
func firstLine(text []byte) string {
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return string(bytes.TrimSpace(first[:min(len(first), 100)]))
}
