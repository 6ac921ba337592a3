package inspect

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/profile/prof"
)

// A Subject is a profile, perhaps with a base, and the way to its code. It is safe
// for concurrent use.
type Subject struct {
	Name     string   `json:"name"`
	Package  string   `json:"package,omitempty"` // of a benchmark
	BaseName string   `json:"base_name,omitempty"`
	Notes    []string `json:"notes,omitempty"`

	Head, Base *prof.Profile `json:"-"` // Base may be nil
	// Profiles and BaseProfiles count those that a server combined into each.
	Profiles, BaseProfiles int64 `json:"-"`

	sample     string       // that the request asked for
	filters    []string     // the names of those that a server applied
	checked    *checkedView // or nil
	head, base side
	study      *study // nil where nothing may be built
	causes     *Causes
}

// NewSubject returns a subject for profiles from strangers. It reads only source,
// through the finder, which may be nil; it opens no binary and runs nothing.
func NewSubject(name string, head, base *prof.Profile, finder *source.Finder) *Subject {
	s := &Subject{Name: name, Head: head, Base: base}
	finder = cmp.Or(finder, source.NewFinder(source.Roots{}))
	s.equip(&code{finder: func() *source.Finder { return finder }})
	return s
}

// equip gives both profiles the same code.
func (s *Subject) equip(c *code) {
	s.head, s.base = newSide(s.Head, c), newSide(s.Base, c)
}

// View applies a query. Its sample type may be a kind, such as heap, and is by
// default the one that the request named.
func (s *Subject) View(q prof.Query) (*prof.View, error) {
	if s.checked != nil && reflect.DeepEqual(s.checked.query, q) {
		return s.checked.view, nil
	}
	q.Sample = cmp.Or(q.Sample, s.sample)
	if _, ok := s.Head.TypeIndex(q.Sample); !ok {
		kind, sample := splitStoredSample(q.Sample)
		if slices.Contains(Kinds(), Kind(sample)) {
			kind, sample = Kind(sample), Kind(sample).sampleTypes()[0]
		}
		is := Kind(s.Head.Kind())
		isOfWaiting := is == Mutex || is == Block // which have the same sample types
		if isOfWaiting && kind != "" && is != kind {
			return nil, fmt.Errorf("%s is a %s profile, and not a %s profile", s.Name, is, kind)
		}
		q.Sample = sample
	}
	return prof.NewView(s.Head, s.Base, q)
}

// Collector returns the garbage collector's share of the head, whatever the
// filters. It is nil unless that is a whole CPU profile with enough samples.
func (s *Subject) Collector() *explain.Collector {
	if len(s.filters) > 0 || s.Head.IsComparison() {
		return nil
	}
	return explain.CollectorIn(s.Head)
}

func (s *Subject) note(text string) {
	if !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}
