package web

import (
	"cmp"
	"slices"
	"strings"
)

func (row *breakdownRow) has(sample string) bool { return slices.Contains(row.Types, sample) }

func (row *breakdownRow) servedNothing() bool { return row.Requests != nil && *row.Requests == 0 }

// isUnmatched reports whether the filters are why a request has no cost of that type.
func (row *breakdownRow) isUnmatched(sample string) bool {
	_, hasFigure := row.PerRequest[sample]
	return !hasFigure && slices.Contains(row.Unmatched, sample)
}

// sharedSamples returns the judged types of which both versions have profiles.
func sharedSamples(before, after *breakdownRow) []string {
	return slices.DeleteFunc([]string{cpuSample, bytesSample}, func(sample string) bool {
		return !before.has(sample) || !after.has(sample)
	})
}

// faultOfFilters says why the filters allow no verdict, or returns "". What they
// miss of one version may only have been renamed.
func faultOfFilters(before, after *breakdownRow) string {
	if len(after.Folded) > 0 {
		labels := strings.Join(after.Folded, " and ")
		return "the label " + labels + " had too many values to keep, so the filter may miss samples"
	}
	var ofBoth, ofAfter, ofBefore []string // the costs that the filters miss
	shared := sharedSamples(before, after)
	for _, sample := range shared {
		switch {
		case before.isUnmatched(sample) && after.isUnmatched(sample):
			ofBoth = append(ofBoth, costNoun(sample))
		case after.isUnmatched(sample):
			ofAfter = append(ofAfter, costNoun(sample))
		case before.isUnmatched(sample):
			ofBefore = append(ofBefore, costNoun(sample))
		}
	}
	missing := func(costs []string, version string) string {
		return "the filters match no " + strings.Join(costs, " or ") + " of " + version
	}
	switch {
	case len(ofAfter) > 0:
		return missing(ofAfter, "this version")
	case len(ofBefore) > 0:
		return missing(ofBefore, "that version")
	case len(shared) > 0 && len(ofBoth) == len(shared):
		return missing(ofBoth, "either version")
	}
	return ""
}

// whyUnknown says why a cost can't be compared. It returns "" if neither version has any of it.
func whyUnknown(sample string, before, after *breakdownRow) string {
	lacks := func(row *breakdownRow) bool { return !row.has(sample) || row.isUnmatched(sample) }
	switch {
	case lacks(before) && lacks(after):
		return ""
	case lacks(after):
		return "it has no " + costNoun(sample) + " profiles"
	case lacks(before):
		return "that version has no " + costNoun(sample) + " profiles"
	}
	return "the " + costNoun(sample) + " profiles do not count requests in both"
}

// whyUnjudged says why no cost can be compared. It takes any doubt about one of them.
func whyUnjudged(before, after *breakdownRow, doubt string) string {
	switch {
	case after.servedNothing():
		return "it served no requests"
	case before.servedNothing():
		return "that version served no requests"
	case len(sharedSamples(before, after)) > 0:
		return "requests were not counted in both, so load may explain any change"
	}
	return cmp.Or(doubt, "only CPU and allocation are judged, and there are no such profiles")
}
