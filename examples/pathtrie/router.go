package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// A param is the value that a request gave to a {name} segment.
type param struct {
	name, value string
}

type handler func(http.ResponseWriter, *http.Request, []param)

// A router finds the handler for a path. The zero value has no routes.
type router struct {
	root node
}

// A node stands for one segment of a pattern.
type node struct {
	segment string         // as registered
	name    string         // of the parameter; empty in a static segment
	filter  *regexp.Regexp // nil where any value will do
	handler handler        // nil where no route ends

	static  map[string]*node
	dynamic []*node // in order of registration
}

// handle adds a route. Each segment of pattern is plain text, {name} or
// {name:regexp}. Plain text wins over parameters, which are tried in the
// order that they were added.
func (r *router) handle(pattern string, h handler) error {
	n := &r.root
	for _, segment := range splitPath(pattern) {
		child, err := n.child(segment)
		if err != nil {
			return fmt.Errorf("route %s: %w", pattern, err)
		}
		n = child
	}
	if n.handler != nil {
		return fmt.Errorf("route %s: already registered", pattern)
	}
	n.handler = h
	return nil
}

// ServeHTTP calls the handler for the request's path, or replies 404.
func (r *router) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	h, params := r.lookup(req.URL.Path)
	if h == nil {
		http.NotFound(w, req)
		return
	}
	h(w, req, params)
}

// lookup returns a nil handler if no route matches path.
func (r *router) lookup(path string) (handler, []param) {
	return r.root.match(splitPath(path), nil)
}

// splitPath returns the segments of path, ignoring repeated and outer slashes.
func splitPath(path string) []string {
	var segments []string
	for _, part := range strings.Split(path, "/") {
		if part != "" {
			segments = append(segments, part)
		}
	}
	return segments
}

func (n *node) match(segments []string, params []param) (handler, []param) {
	if len(segments) == 0 {
		return n.handler, params
	}
	first, rest := segments[0], segments[1:]
	if child := n.static[first]; child != nil {
		if h, found := child.match(rest, params); h != nil {
			return h, found
		}
	}
	for _, child := range n.dynamic {
		if child.filter != nil && !child.filter.MatchString(first) {
			continue
		}
		if h, found := child.match(rest, append(params, param{child.name, first})); h != nil {
			return h, found
		}
	}
	return nil, nil
}

// child returns the node for segment below n, adding it if need be.
func (n *node) child(segment string) (*node, error) {
	if strings.HasPrefix(segment, "{") {
		return n.dynamicChild(segment)
	}
	if n.static == nil {
		n.static = make(map[string]*node)
	}
	if n.static[segment] == nil {
		n.static[segment] = &node{segment: segment}
	}
	return n.static[segment], nil
}

func (n *node) dynamicChild(segment string) (*node, error) {
	for _, child := range n.dynamic {
		if child.segment == segment {
			return child, nil
		}
	}
	inner, closed := strings.CutSuffix(segment[1:], "}")
	name, expr, filtered := strings.Cut(inner, ":")
	if !closed || name == "" {
		return nil, fmt.Errorf("segment %s is neither {name} nor {name:regexp}", segment)
	}
	child := &node{segment: segment, name: name}
	if filtered {
		filter, err := regexp.Compile("^(?:" + expr + ")$")
		if err != nil {
			return nil, err
		}
		child.filter = filter
	}
	n.dynamic = append(n.dynamic, child)
	return child, nil
}
