package adapter

import (
	"cmp"
	"strings"

	"github.com/whet/whet/routerbench/routes"
)

// A Syntax says how a router writes paths. In its templates NAME stands for a
// wildcard's name, and EXPR for a regexp. "" means that it has no such thing.
type Syntax struct {
	Param, Rest, Regexp string
	Colon               string // in a literal
	Suffix              bool   // text may follow a parameter in its segment
	End                 string // follows a final slash that must end the path

	// The names by which values are read. Both are NAME by default.
	ParamKey, RestKey string
	// RestSlash says that a catch-all's value starts with the slash before it.
	RestSlash bool
}

// convert returns a route's path, and the names by which its values are read.
func (s Syntax) convert(r routes.Route) (path string, names []string, err error) {
	for _, segment := range r.Segments {
		text, err := s.segment(segment)
		if err != nil {
			return "", nil, err
		}
		path += "/" + text
		switch segment.Kind {
		case routes.Param:
			names = append(names, fill(cmp.Or(s.ParamKey, "NAME"), segment))
		case routes.Rest:
			names = append(names, fill(cmp.Or(s.RestKey, "NAME"), segment))
		}
	}
	return path, names, nil
}

func (s Syntax) segment(segment routes.Segment) (string, error) {
	template, literal := s.Param, segment.Suffix
	switch {
	case segment == routes.Segment{}:
		return s.End, nil
	case segment.Kind == routes.Literal:
		template, literal = "", segment.Text
	case segment.Kind == routes.Rest:
		template = s.Rest
	case segment.Regexp != "" && s.Regexp == "":
		return "", Lacks.Because("regexp routes")
	case segment.Regexp != "":
		template = s.Regexp
	}
	switch {
	case segment.Suffix != "" && !s.Suffix:
		return "", Lacks.Because("text after a parameter")
	case strings.Contains(literal, ":") && s.Colon == "":
		return "", Lacks.Because("a colon in a literal")
	}
	return fill(template, segment) + strings.ReplaceAll(literal, ":", s.Colon), nil
}

func fill(template string, segment routes.Segment) string {
	before, after, hasRegexp := strings.Cut(template, "EXPR")
	if before = strings.Replace(before, "NAME", segment.Text, 1); hasRegexp {
		return before + segment.Regexp + after
	}
	return before
}

// Values returns what a trace of one request for a route holds, less the slash
// that the router documents in front of a catch-all.
func (s Syntax) Values(t *Trace, r routes.Route) []string {
	last := len(t.Values) - 1
	if !s.RestSlash || !r.HasRest() || last < 0 {
		return t.Values
	}
	return append(t.Values[:last:last], strings.TrimPrefix(t.Values[last], "/"))
}
