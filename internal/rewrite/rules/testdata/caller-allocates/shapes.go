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
	return &version{text: f(f(s))} // want "assumes that nothing that viaCallback calls minds"
}

func Callback(s string) string { return viaCallback(s, strings.ToUpper).text }
