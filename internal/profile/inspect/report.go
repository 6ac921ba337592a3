package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/profile/prof"
)

// maxHints bounds the names that a note or an error suggests.
const maxHints = 5

// An Overview says what the figures of one view of a subject are.
type Overview struct {
	Name     string `json:"name"`
	Package  string `json:"package,omitempty"`
	BaseName string `json:"base_name,omitempty"`
	prof.Summary
	Collector *explain.Collector `json:"gc,omitempty"`
	LabelKeys []string           `json:"label_keys,omitempty"`
	Filters   []string           `json:"filters,omitempty"` // the names of those in force
	Notes     []string           `json:"notes,omitempty"`
}

// A Report is an overview, and something about each function.
type Report[T any] struct {
	Overview
	Functions []T `json:"functions"`
}

// Overview describes the view that q gave. Its notes say why one is empty.
func (s *Subject) Overview(view *prof.View, q prof.Query) Overview {
	o := Overview{
		Name: s.Name, Package: s.Package, BaseName: s.BaseName,
		Summary: view.Summary(), Collector: s.Collector(), Notes: slices.Clone(s.Notes),
	}
	for _, label := range view.Labels() {
		o.LabelKeys = append(o.LabelKeys, label.Key)
	}
	o.LabelKeys = slices.Compact(o.LabelKeys)
	o.Notes = append(o.Notes, unequalLengths(o.Summary, q.Normalize)...)
	byLabel := strings.HasPrefix(q.By, prof.ByLabel)
	o.Filters = slices.Compact(slices.Sorted(slices.Values(slices.Concat(filterNames(q), s.filters))))
	o.Notes = append(o.Notes, s.filterNotes(o.Summary, q)...)
	if o.Difference {
		o.Notes = append(o.Notes,
			"This is an exported comparison. Each figure is a change, and a % "+prof.OfBaseTotal+".")
	}
	// The sum of a fleet's levels beside that of one instance would read as a change.
	if o.Base != nil && o.Base.Basis != o.Basis && (prof.SampleType{Name: o.Sample}).IsGauge() {
		o.Notes = append(o.Notes, fmt.Sprintf("The sides are not combined alike. Before: %s. After: %s.",
			cmp.Or(o.Base.Basis, "as measured"), cmp.Or(o.Basis, "as measured")))
	}
	base := cmp.Or(o.Base, new(prof.BaseExtent))
	switch {
	case o.Total == 0 && base.Total == 0:
		o.Notes = append(o.Notes, s.whyEmpty(o.Sample))
	case o.Total == 0 && s.Package == "":
		o.Notes = append(o.Notes, "After has no samples at all. "+s.whyEmpty(o.Sample))
	case byLabel && len(o.LabelKeys) == 0 && len(o.Filters) == 0:
		o.Notes = append(o.Notes, s.labelHint(o.Sample))
	case o.Kept != 0 || base.Kept != 0 || len(o.Unmatched) > 0:
	case len(q.Labels)+len(q.IgnoreLabels) > 0:
		o.Notes = append(o.Notes, "No sample passes the filters. "+s.labelHint(o.Sample))
	case len(o.Filters) > 0:
		o.Notes = append(o.Notes, "No sample passes the filters.")
	}
	return o
}

func filterNames(q prof.Query) []string {
	q.Sample, q.By, q.Normalize = "", "", ""
	return slices.Sorted(maps.Keys(q.Values()))
}

// filterNotes names the patterns that match nothing, or far more than was meant.
func (s *Subject) filterNotes(summary prof.Summary, q prof.Query) (notes []string) {
	values := q.Values()
	for _, filter := range summary.Unmatched {
		pattern := values.Get(filter)
		hint := s.hint(summary.Sample, pattern)
		notes = append(notes, fmt.Sprintf("--%s %s matches no function or file%s.", filter, pattern, hint))
	}
	for _, key := range summary.Folded {
		notes = append(notes, fmt.Sprintf("The label %s had too many values to keep, "+
			"so the filter can't judge the samples that have %s=%s.", key, key, prof.FoldedLabel))
	}
	return append(notes, s.matchesOfBinary(values)...)
}

// unequalLengths says why a base of another length is not scaled.
func unequalLengths(s prof.Summary, normalize string) []string {
	const noticeable = 1.1 // a smaller ratio is within what two runs of one job differ by
	isSum := s.Per == "" && !prof.SampleType{Name: s.Sample}.IsGauge()
	if s.Base == nil || s.Base.Normalized != prof.NormalizeNone || !isSum {
		return nil
	}
	before, after := float64(s.Base.Duration), float64(s.Duration)
	switch timed := before > 0 && after > 0; {
	case normalize == prof.NormalizeWindow && !timed:
		return []string{"The base is not scaled, as a profile does not say how long it is."}
	case normalize == "" && timed && max(before, after) > noticeable*min(before, after):
		return []string{fmt.Sprintf("The base covers %s and the other %s. "+
			"They are compared as measured, which is right for two runs of one job; "+
			"for two windows on a running service, add --normalize window.",
			unit.Duration(before), unit.Duration(after))}
	}
	return nil
}

func (s *Subject) whyEmpty(sample string) string {
	switch {
	case s.Package != "":
		return "The benchmark's operations have no " + sample + "."
	case slices.Contains(Mutex.sampleTypes(), sample):
		return "The profile is empty. Nothing waited, " +
			"or the program does not call runtime.SetMutexProfileFraction or runtime.SetBlockProfileRate."
	case slices.Contains(CPU.sampleTypes(), sample):
		return "The profile is empty: the program was idle. Take one under load."
	case slices.Contains(Heap.sampleTypes(), sample):
		return "Nothing that was sampled is still in use; --sample alloc_space shows what was allocated."
	}
	return "The profile has no " + sample + "."
}

func (s *Subject) labelHint(sample string) string {
	var known []string
	if view, err := s.View(prof.Query{Sample: sample}); err == nil {
		for _, label := range view.Labels() {
			known = append(known, label.Key+"="+label.Value)
		}
	}
	if len(known) == 0 {
		return "The profile has no text labels; only CPU and goroutine profiles can."
	}
	return "Its labels include " + strings.Join(known[:min(len(known), 2*maxHints)], ", ") + "."
}

// NoMatch is the error for a pattern that matches no function in the view of q.
func (s *Subject) NoMatch(pattern string, q prof.Query) error {
	unfiltered, err := s.View(prof.Query{Sample: q.Sample})
	if err != nil {
		return err
	}
	sample := unfiltered.Summary().Sample
	if p, err := prof.NewPattern(pattern); err == nil && len(unfiltered.Listings(p.Match)) > 0 {
		return fmt.Errorf("the filters leave no function that matches %s; loosen them", pattern)
	}
	return fmt.Errorf("no function with any %s matches %s%s", sample, pattern, s.hint(sample, pattern))
}

// hint names functions that are like the last word of a pattern, or else the heaviest.
func (s *Subject) hint(sample, pattern string) string {
	view, err := s.View(prof.Query{Sample: sample})
	if err != nil {
		return ""
	}
	lastDot := strings.LastIndexByte(strings.TrimRight(pattern, ".*$"), '.')
	word := strings.ToLower(strings.Trim(pattern[lastDot+1:], `^$.*\`))
	var heaviest, alike []string
	rows := view.Top().Functions // beside a base, in the order of their changes
	slices.SortStableFunc(rows, func(a, b prof.Row) int {
		return cmp.Compare(max(b.Self, b.Base.Self), max(a.Self, a.Base.Self))
	})
	for _, row := range rows {
		name := symbol.Short(row.Name)
		if len(heaviest) < maxHints {
			heaviest = append(heaviest, name)
		}
		if len(alike) < maxHints && strings.Contains(strings.ToLower(name), word) {
			alike = append(alike, name)
		}
	}
	switch {
	case len(alike) > 0:
		return "; did you mean " + strings.Join(alike, " or ")
	case len(heaviest) > 0:
		return "; the heaviest are " + strings.Join(heaviest, ", ")
	}
	return "; the profile is empty"
}

// matchesOfBinary warns of a filter that, as in pprof, takes all of a program for
// the path of its binary, which is often named like its package.
func (s *Subject) matchesOfBinary(filters url.Values) (notes []string) {
	mappings := s.Head.Mappings()
	if len(mappings) == 0 || mappings[0].File == "" {
		return nil
	}
	for _, filter := range []string{"focus", "ignore", "hide", "show", "show-from"} {
		text, binary := filters.Get(filter), mappings[0].File
		if pattern, err := prof.NewPattern(text); text != "" && err == nil && pattern.Match(binary) {
			const format = `--%s %s matches the binary %s, and so all its code; for a package, end its name with \.`
			notes = append(notes, fmt.Sprintf(format, filter, text, binary))
		}
	}
	return notes
}
