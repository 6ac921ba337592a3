package fixture

import (
	"errors"
	"strconv"
	"strings"
)

type version struct {
	text         string
	major, minor int
}

func parse(s string) (*version, error) {
	v := &version{text: s} // want "let the callers of parse"
	major, minor, ok := strings.Cut(s, " ")
	if !ok {
		return nil, errors.New("no space")
	}
	v.major, _ = strconv.Atoi(major)
	v.minor, _ = strconv.Atoi(minor)
	return v, nil
}

func Major(s string) int {
	v, err := parse(s)
	if err != nil {
		return -1
	}
	return v.major
}

func Kept(s string) (*version, error) { return parse(s) }

func plain(text string) *version { return &version{text: text} }

func (v *version) without(prefixes ...string) *version {
	for _, prefix := range prefixes {
		if strings.HasPrefix(v.text, prefix) {
			return &version{text: strings.TrimPrefix(v.text, prefix), major: 1} // want "let the callers of without"
		}
	}
	return plain(v.text)
}

func Stripped(s, prefix string) string { return plain(s).without(prefix, "a").text }

func blank(s string) *version {
	v := &version{} // want "let the callers of blank"
	v.major, v.minor = strings.Count(s, "a"), strings.Count(s, "b")
	return v
}

func Distinct(s string) bool { return blank(s) != blank(s) }

func viaCallback(s string, f func(string) string) *version {
	return &version{text: f(f(s))} // want "let the callers of viaCallback"
}

func Mapped(s string) *version {
	return &version{text: mapper(mapper(s))} // want "assumes that nothing that Mapped calls minds"
}

var mapper = strings.ToUpper

func MappedText(s string) string { return Mapped(s).text }

// depth counts down.
func depth(n uint8) *version {
	v := &version{text: mapper("a")} // want "let the callers of depth"
	if n > 0 {
		v.major = depth(n/2).major + 1
	}
	return v
}

func Depth(n uint8) int { return depth(n).major }

func Callback(s string) string { return viaCallback(s, strings.ToUpper).text }
