package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/chart"
)

// A selection is a subject under a query.
type selection struct {
	subject  *inspect.Subject
	query    prof.Query
	view     *prof.View
	function string // for callers, source and disassembly
}

func newSelection(subject *inspect.Subject, query prof.Query) (selection, error) {
	view, err := subject.View(query)
	return selection{subject: subject, query: query, view: view}, err
}

// An endpoint is one reply about a selection.
type endpoint struct {
	name, contentType string
	reply             func(context.Context, selection) ([]byte, error)
	// scope says how a saved page holds it.
	scope scope
}

type scope int

const (
	wholeView   scope = iota
	oneFunction       // it takes the parameter "function"
)

const (
	jsonType   = "application/json"
	binaryType = "application/octet-stream"
	textType   = "text/plain; charset=utf-8"
)

// Limits on what is drawn or offered.
const (
	graphNodes = 50
	maxLabels  = 500
)

func endpoints() []endpoint {
	return []endpoint{
		{"summary", jsonType, summaryReply, wholeView},
		{"tree", binaryType, treeReply, wholeView},
		{"top", jsonType, topReply, wholeView},
		{"graph", jsonType, graphReply, wholeView},
		{"callers", jsonType, callersReply, oneFunction},
		{"causes", jsonType, causesReply, wholeView},
		{"source", jsonType, sourceReply, oneFunction},
		{"disasm", jsonType, disassemblyReply, oneFunction},
	}
}

// An export is a reply that no view needs, and that may be far larger than the
// profile. So it is written as it is made. As a file cannot say why it is empty,
// there is none where the filters leave nothing.
type export struct {
	name, contentType string
	write             func(selection, io.Writer) error
	grows             bool // with the profile
}

func exports() []export {
	return []export{
		{"svg", "image/svg+xml", writeFlame, true},
		{"dot", textType, writeDOT, false},
		{"pprof", binaryType, func(s selection, w io.Writer) error { return s.view.WritePprof(w) }, true},
		{"folded", textType, func(s selection, w io.Writer) error { return s.view.WriteFolded(w) }, true},
	}
}

type summary struct {
	inspect.Overview
	Samples []string       `json:"samples"`
	Query   url.Values     `json:"query"`
	Labels  []offeredLabel `json:"labels,omitempty"`
	// Normalize is the rule for scaling the base, asked for or by default.
	Normalize string `json:"normalize,omitempty"`

	Profiles     int64 `json:"profiles,omitempty"`
	BaseProfiles int64 `json:"base_profiles,omitempty"`
}

func summaryReply(_ context.Context, s selection) ([]byte, error) {
	reply := summary{
		Overview: s.subject.Overview(s.view, s.query),
		Query:    s.query.Values(),
		Labels:   offeredLabels(s.view.Labels()),
	}
	reply.Profiles, reply.BaseProfiles = s.subject.Profiles, s.subject.BaseProfiles
	if reply.Base != nil {
		reply.Normalize = reply.Base.Rule
	}
	for _, t := range sampleTypes(s.subject) {
		reply.Samples = append(reply.Samples, t.Name)
	}
	return json.Marshal(reply)
}

type offeredLabel struct {
	prof.LabelCost
	Filter string `json:"filter"`
}

// offeredLabels shares the limit among the keys, so that one with a value for
// each request does not crowd out the others.
func offeredLabels(labels []prof.LabelCost) (offered []offeredLabel) {
	keys := slices.CompactFunc(slices.Clone(labels), func(a, b prof.LabelCost) bool { return a.Key == b.Key })
	taken := map[string]int{}
	for _, l := range labels {
		if taken[l.Key]++; len(labels) <= maxLabels || taken[l.Key] <= max(maxLabels/len(keys), 1) {
			offered = append(offered, offeredLabel{l, l.Filter()})
		}
	}
	return offered[:min(len(offered), maxLabels)]
}

// sampleTypes leaves out those that a base lacks.
func sampleTypes(subject *inspect.Subject) []prof.SampleType {
	return slices.DeleteFunc(subject.Head.Types(), func(t prof.SampleType) bool {
		return subject.Base != nil && !slices.ContainsFunc(subject.Base.Types(), t.ConvertsTo)
	})
}

func treeReply(_ context.Context, s selection) ([]byte, error) {
	return encodeTree(s.view.Tree())
}

func topReply(_ context.Context, s selection) ([]byte, error) {
	return json.Marshal(s.view.Top())
}

func graphReply(_ context.Context, s selection) ([]byte, error) {
	return json.Marshal(s.view.Graph(graphNodes))
}

func callersReply(_ context.Context, s selection) ([]byte, error) {
	found := s.view.Neighbourhoods(s.isFunction)
	if len(found) == 0 {
		err := fmt.Errorf("no function named %q has samples here; give function a name from top", s.function)
		return nil, &StatusError{http.StatusNotFound, err}
	}
	overview := s.subject.Overview(s.view, s.query)
	return json.Marshal(inspect.Report[prof.Neighbourhood]{Overview: overview, Functions: found})
}

func writeDOT(s selection, w io.Writer) error {
	_, err := io.WriteString(w, s.view.Graph(graphNodes).DOT())
	return err
}

func writeFlame(s selection, w io.Writer) error {
	_, err := io.WriteString(w, chart.Flame{Title: s.subject.Name, View: s.view}.SVG())
	return err
}
