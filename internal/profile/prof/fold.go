package prof

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// FoldedLabel stands for each value, or key, that a dictionary had no room for.
const FoldedLabel = "(folded)"

// A label such as a span's id makes every sample new, so that nothing adds up.
// These bounds leave room for routes, tenants and the sizes of allocations.
const (
	maxLabelKeys   = 100
	maxLabelValues = 1000 // of one key
	// Past maxLabelLists, a new combination keeps the keys that have the fewest
	// values, as long as those can make no more than maxLabelValues combinations.
	maxLabelLists = 10_000
)

// A labelCensus knows the values of each key in a dictionary's lists of labels.
type labelCensus struct {
	values  map[stringID]map[label]bool
	counted int // of the dictionary's labels
}

func (c *labelCensus) catchUp(all []label) {
	if c.values == nil {
		c.values = map[stringID]map[label]bool{}
	}
	for _, l := range all[c.counted:] {
		c.add(l)
	}
	c.counted = len(all)
}

func (c *labelCensus) add(l label) {
	if c.values[l.key] == nil {
		c.values[l.key] = map[label]bool{}
	}
	c.values[l.key][l] = true
}

// A folder imports one profile's labels into a dictionary, within the bounds.
// It looks before it interns, so that no folded text is kept.
type folder struct {
	*importer
	census *labelCensus
	folded map[string]bool // keys
}

func (f *folder) labelList(id listID) listID {
	if id == 0 || f.labels[id] != 0 {
		return f.labels[id]
	}
	f.census.catchUp(f.to.labels.items)
	given := f.from.labels.at(id)
	var crowdedOut map[stringID]bool
	if len(f.to.labels.ends) > maxLabelLists {
		if f.labels[id] = f.findList(given); f.labels[id] != 0 {
			return f.labels[id]
		}
		crowdedOut = f.crowdedKeys(given)
	}
	list := make([]label, len(given))
	for i, l := range given {
		list[i] = f.label(l, crowdedOut[l.key])
		f.census.add(list[i])
	}
	f.labels[id] = f.to.labelList(slices.Compact(list))
	return f.labels[id]
}

// crowdedKeys returns those of a new combination that are folded, as the profile numbers them.
func (f *folder) crowdedKeys(given []label) map[stringID]bool {
	valuesOf := func(l label) int {
		key, _ := f.to.findString(f.from.strings[l.key])
		return max(len(f.census.values[key]), 1)
	}
	crowdedOut, combinations := map[stringID]bool{}, 1
	for _, l := range slices.SortedStableFunc(slices.Values(given), func(a, b label) int { return cmp.Compare(valuesOf(a), valuesOf(b)) }) {
		if combinations*valuesOf(l) > maxLabelValues {
			crowdedOut[l.key] = true
		} else {
			combinations *= valuesOf(l)
		}
	}
	return crowdedOut
}

func (f *folder) label(l label, isCrowdedOut bool) label {
	key, isKnown := f.to.findString(f.from.strings[l.key])
	values := f.census.values[key]
	if isNewKey := !isKnown || values == nil; isNewKey && len(f.census.values) >= maxLabelKeys {
		f.folded[FoldedLabel] = true
		return label{key: f.to.string([]byte(FoldedLabel)), text: f.to.string([]byte(FoldedLabel))}
	}
	known, isKnown := f.find(l)
	lacksRoom := len(values) >= maxLabelValues && (!isKnown || !values[known])
	if lacksRoom || isCrowdedOut {
		f.folded[f.from.strings[l.key]] = true
		return label{key: key, text: f.to.string([]byte(FoldedLabel))}
	}
	return f.importer.label(l)
}

// find returns a label as the dictionary would have it, if that has its texts.
func (f *folder) find(l label) (_ label, ok bool) {
	key, hasKey := f.to.findString(f.from.strings[l.key])
	text, hasText := f.to.findString(f.from.strings[l.text])
	unit, hasUnit := f.to.findString(f.from.strings[l.unit])
	return label{key, text, unit, l.number}, hasKey && hasText && hasUnit
}

// findList returns 0 for a list that the dictionary lacks.
func (f *folder) findList(given []label) listID {
	list := make([]label, len(given))
	for i, l := range given {
		var ok bool
		if list[i], ok = f.find(l); !ok {
			return 0
		}
	}
	return f.to.findLabelList(list)
}

func (f *folder) foldedKeys() []string { return slices.Sorted(maps.Keys(f.folded)) }

// Folded returns c with [FoldedLabel] for the values of all keys but some.
func (c *Catalog) Folded(keptKeys []string) *Catalog {
	folded := *c
	folded.strings = append(slices.Clip(c.strings), FoldedLabel)
	folded.labels.items = slices.Clone(c.labels.items)
	for i, l := range folded.labels.items {
		if !slices.Contains(keptKeys, c.strings[l.key]) {
			folded.labels.items[i] = label{key: l.key, text: stringID(len(c.strings))}
		}
	}
	return &folded
}

// LabelKeys returns the keys whose values a query looks at. It has "" if that may be any.
func (q Query) LabelKeys() (keys []string) {
	for _, text := range slices.Concat(q.Labels, q.IgnoreLabels) {
		if key, _, hasKey := strings.Cut(text, "="); hasKey {
			keys = append(keys, key)
		} else if text != "" {
			keys = append(keys, "")
		}
	}
	return keys
}

// foldedUnder returns the keys that a filter tests, and of which the side has
// lost some values: the filter can't tell what to do with those samples.
func (s *side) foldedUnder(f *filter) []string {
	keys := slices.Clone(s.folded)
	tests := slices.DeleteFunc(slices.Concat(f.labels, f.ignoreLabels), func(t *labelTest) bool { return t.isExact && t.value == FoldedLabel })
	if len(tests) == 0 {
		return keys
	}
	isUsed := make([]bool, len(s.labels.ends))
	for i, sample := range s.samples {
		isUsed[sample.labels] = isUsed[sample.labels] || s.valuesOf(i)[s.column] != 0
	}
	for id := range isUsed {
		for _, l := range s.labels.at(listID(id)) {
			key := s.strings[l.key]
			isTested := func(t *labelTest) bool { return t.key == key || t.key == "" || key == FoldedLabel }
			if isUsed[id] && s.strings[l.text] == FoldedLabel && !slices.Contains(keys, key) && slices.ContainsFunc(tests, isTested) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
