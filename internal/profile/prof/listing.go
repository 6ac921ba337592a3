package prof

import (
	"cmp"
	"slices"
)

// A Listing is a function with the cost of each of its lines.
type Listing struct {
	Row
	// Lines come by file and number. There are several files where the base
	// was built elsewhere, or line directives say so. A number comes once for each
	// of the function's starts.
	Lines []Row `json:"lines"`
}

// Listings returns the functions that match, heaviest first. Code that was
// inlined counts in the function that it was written in.
func (v *View) Listings(match func(function string) bool) []Listing {
	lines := map[string][]Row{}
	for _, row := range v.rows(byLineOfBuild, match) {
		lines[row.Name] = append(lines[row.Name], row)
	}
	functions := v.rows(ByFunction, match)
	SortRows(functions, true)
	listings := make([]Listing, len(functions))
	for i, fn := range functions {
		listings[i] = Listing{fn, lines[fn.Name]}
		slices.SortFunc(listings[i].Lines, func(a, b Row) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	}
	return listings
}

// An Instruction is an address that samples passed through.
type Instruction struct {
	// Address is as the profile has it, where the Mapping was loaded. In a
	// caller, Go writes one that lies within the call instruction.
	Address uint64
	Mapping Mapping // zero if the profile has none
	// Frames are innermost first: the last is the function that holds the code.
	Frames []Frame
	Costs
	// Outer counts a sample only at the outermost call of the function that holds
	// the code. Where that recurs, these totals add up to its own; the others don't.
	Outer Costs
}

// Instructions returns the addresses at which a matching function has code,
// inlined or not, by binary and address. Those of the base join the others
// only where binary, address and function are the same.
func (v *View) Instructions(match func(function string) bool) []Instruction {
	type identity struct {
		address  uint64
		mapping  Mapping
		function string
	}
	keys, holders := map[identity]key{}, newSet[key, string]()
	all, holderOf := []Instruction{{}}, []key{0}
	keyer := byLocation(func(s *side, loc location) key {
		in := Instruction{Address: loc.address, Mapping: s.mapping(loc.mapping)}
		for l := loc.first; l < loc.end; l++ {
			in.Frames = append(in.Frames, s.frame(loc, l))
		}
		if !slices.ContainsFunc(in.Frames, func(f Frame) bool { return match(f.Function) }) {
			return 0
		}
		id := identity{in.Address, in.Mapping, in.Frames[len(in.Frames)-1].Function}
		if keys[id] == 0 {
			keys[id], all, holderOf = key(len(all)), append(all, in), append(holderOf, holders.intern(id.function))
		}
		return keys[id]
	})
	for k, costs := range v.tally(keyer) {
		all[k].Costs = costs
	}
	for k, costs := range v.tally(outermost(keyer, holderOf)) {
		all[k].Outer = costs
	}
	all = all[1:]
	slices.SortStableFunc(all, func(a, b Instruction) int {
		return cmp.Or(cmp.Compare(a.Mapping.File, b.Mapping.File), cmp.Compare(a.Mapping.BuildID, b.Mapping.BuildID), cmp.Compare(a.Address, b.Address))
	})
	return all
}

// byLocation is like [byLine], for keys that inlined frames share.
func byLocation(keyOf func(*side, location) key) func(*side) func(step) key {
	return func(s *side) func(step) key {
		known := make([]key, len(s.locations)) // 1 + the key
		return func(frame step) key {
			if known[frame.location] == 0 {
				known[frame.location] = 1 + keyOf(s, s.locations[frame.location])
			}
			return known[frame.location] - 1
		}
	}
}

// outermost keeps a step's key only if no frame above has one of the same group.
func outermost(keyer func(*side) func(step) key, groupOf []key) func(*side) func(step) key {
	return func(s *side) func(step) key {
		keyOf, open := keyer(s), make([]int, len(groupOf))
		var path []key
		return func(frame step) key {
			for _, left := range path[frame.depth:] {
				open[groupOf[left]]--
			}
			k := keyOf(frame)
			path = append(path[:frame.depth], k)
			if open[groupOf[k]]++; open[groupOf[k]] > 1 {
				return 0
			}
			return k
		}
	}
}
