package prof

import "slices"

// SumThrough adds up one sample type, as it was read, over the stacks that pass
// through a matching function and over all. Both are 0 if there is no such type.
// It needs a byte for each stack, far less than a [View].
func (p *Profile) SumThrough(sampleType string, match func(function string) bool) (through, all float64) {
	column, ok := p.TypeIndex(sampleType)
	if !ok {
		return 0, 0
	}
	functions, locations, stacks := make([]bool, len(p.functions)), make([]bool, len(p.locations)), make([]bool, len(p.stacks))
	for id, fn := range p.functions {
		functions[id] = match(p.strings[fn.name])
	}
	for id := range p.locations {
		locations[id] = slices.ContainsFunc(p.linesOf(locationID(id)), func(l line) bool { return functions[l.function] })
	}
	for id, s := range p.stacks {
		stacks[id] = stacks[s.caller] || locations[s.leaf]
	}
	for i, s := range p.samples {
		value := float64(p.valuesOf(i)[column])
		if all += value; stacks[s.stack] {
			through += value
		}
	}
	return through, all
}
