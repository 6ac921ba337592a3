// Package routes reads and generates tables of routes, and the requests for them.
// It knows no router but ServeMux, whose syntax it uses.
package routes

import (
	"slices"
	"strings"
)

// A Kind says what a segment matches.
type Kind int

// A Param matches one segment, and a Rest all that remain.
const (
	Literal Kind = iota
	Param
	Rest
)

// A Segment is what stands between two slashes. A path that ends in a slash ends
// in an empty literal.
type Segment struct {
	Kind   Kind
	Text   string // a literal, or a wildcard's name
	Regexp string `json:",omitempty"`
	Suffix string `json:",omitempty"` // after a parameter
}

// A Route is a method and a path.
type Route struct {
	Pattern  string
	Method   string
	Segments []Segment
	// RestDepth is how many segments a request gives the catch-all, so that no
	// other route of the table takes it.
	RestDepth int `json:",omitempty"`
}

// A Table is routes that ServeMux accepts together.
type Table struct {
	Name   string // safe in a benchmark's name and in a file's
	Routes []Route
	// LeftOut says which lines of the file are not among the routes.
	LeftOut []string `json:",omitempty"`
}

// New takes a well-formed "METHOD /path". Beyond ServeMux's syntax, a parameter
// may have a regexp without a slash, and a suffix: {id:[0-9]+}:cancel.
func New(pattern string) Route {
	method, path, _ := strings.Cut(pattern, " ")
	r := Route{Pattern: pattern, Method: method}
	for text := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		r.Segments = append(r.Segments, newSegment(text))
	}
	if r.HasRest() {
		r.RestDepth = 2
	}
	return r
}

// List is [New] for several patterns.
func List(patterns ...string) []Route {
	list := make([]Route, len(patterns))
	for i, pattern := range patterns {
		list[i] = New(pattern)
	}
	return list
}

func newSegment(text string) Segment {
	end := strings.LastIndexByte(text, '}')
	switch {
	case text == "{$}":
		return Segment{}
	case !strings.HasPrefix(text, "{") || end < 0:
		return Segment{Text: text}
	}
	if name, ok := strings.CutSuffix(text[1:end], "..."); ok {
		return Segment{Kind: Rest, Text: name}
	}
	name, regexp, _ := strings.Cut(text[1:end], ":")
	return Segment{Kind: Param, Text: name, Regexp: regexp, Suffix: text[end+1:]}
}

// HasRest reports whether the route ends in a catch-all.
func (r Route) HasRest() bool { return r.Segments[len(r.Segments)-1].Kind == Rest }

// Values returns what the wildcards hold in a path that the route matches.
func (r Route) Values(path string) (values []string) {
	parts := strings.SplitN(path[1:], "/", len(r.Segments))
	for i, s := range r.Segments {
		if s.Kind != Literal {
			values = append(values, strings.TrimSuffix(parts[i], s.Suffix))
		}
	}
	return values
}

// NamedAlike returns the routes with one name for the parameters that follow the
// same prefix, as the user of a router that needs that would write them.
func NamedAlike(table []Route) []Route {
	table, nameAfter := slices.Clone(table), map[string]string{}
	for i := range table {
		segments, prefix := slices.Clone(table[i].Segments), ""
		for j, s := range segments {
			if s.Kind == Param {
				if nameAfter[prefix] == "" {
					nameAfter[prefix] = unusedName(s.Text, segments[:j])
				}
				segments[j].Text = nameAfter[prefix]
				prefix += "/{}"
			} else {
				prefix += "/" + s.Text
			}
		}
		table[i].Segments = segments
	}
	return table
}

func unusedName(name string, before []Segment) string {
	for slices.ContainsFunc(before, func(s Segment) bool { return s.Kind == Param && s.Text == name }) {
		name += "_"
	}
	return name
}

// appendPath appends a path that the route matches.
func (r Route) appendPath(path []byte, value func(Segment) string) []byte {
	for _, s := range r.Segments {
		switch s.Kind {
		case Literal:
			path = append(append(path, '/'), s.Text...)
		case Param:
			path = append(append(append(path, '/'), value(s)...), s.Suffix...)
		case Rest:
			for range r.RestDepth {
				path = append(append(path, '/'), value(s)...)
			}
		}
	}
	return path
}
