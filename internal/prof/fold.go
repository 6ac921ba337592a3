package prof

import (
	"maps"
	"slices"
)

// FoldedLabel stands for each value, or key, that a dictionary had no room for.
const FoldedLabel = "(folded)"

// A label such as a span's id makes every sample new, so that nothing adds up.
// These bounds leave room for routes, tenants and the sizes of allocations.
const (
	maxLabelKeys   = 100
	maxLabelValues = 1000 // of one key
	// Past maxLabelLists, new combinations keep only the keys that have few values.
	maxLabelLists  = 10_000
	fewLabelValues = 100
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
	isCrowded := len(f.to.labels.ends) > maxLabelLists
	if isCrowded {
		if f.labels[id] = f.findList(given); f.labels[id] != 0 {
			return f.labels[id]
		}
	}
	list := make([]label, len(given))
	for i, l := range given {
		list[i] = f.label(l, isCrowded)
		f.census.add(list[i])
	}
	f.labels[id] = f.to.labelList(slices.Compact(list))
	return f.labels[id]
}

func (f *folder) label(l label, isCrowded bool) label {
	key, isKnown := f.to.findString(f.from.strings[l.key])
	values := f.census.values[key]
	if isNewKey := !isKnown || values == nil; isNewKey && len(f.census.values) >= maxLabelKeys {
		f.folded[FoldedLabel] = true
		return label{key: f.to.string([]byte(FoldedLabel)), text: f.to.string([]byte(FoldedLabel))}
	}
	known, isKnown := f.find(l)
	lacksRoom := len(values) >= maxLabelValues && (!isKnown || !values[known])
	if lacksRoom || isCrowded && len(values) > fewLabelValues {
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
