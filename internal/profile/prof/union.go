package prof

import "slices"

// A Union numbers the samples of several dictionaries by their functions, and
// perhaps by where in those their lines are. Builds differ in their addresses and
// in where functions start, so by those their stacks would have nothing in common;
// in a union, fifty versions take little more room than one. It is not safe for
// concurrent use.
type Union struct {
	*Dictionary
	// startLines has the first that was seen of each function, which is keyed with none.
	startLines map[function]int32
	keepsLines bool
}

// NewUnion returns an empty union. If it keeps lines, it moves each with its
// function to where that starts in the first dictionary that has it.
func NewUnion(keepsLines bool) *Union {
	return &Union{NewDictionary(), map[function]int32{}, keepsLines}
}

// Join returns a function that gives the union's number for one of c's.
func (u *Union) Join(c *Catalog) func(number int) int {
	from := u.b.importing(&c.tables)
	from.union = u
	return func(number int) int {
		s := c.samples[number]
		return u.b.number(sample{from.stack(s.stack), from.labelList(s.labels)})
	}
}

// Len returns the number of samples.
func (u *Union) Len() int { return len(u.b.samples) }

// ofAnyBuild imports a location with no address, unless that is its only name.
func (im *importer) ofAnyBuild(id locationID) locationID {
	im.lines = im.lines[:0]
	for _, l := range im.from.linesOf(id) {
		moved := line{function: im.function(l.function)}
		if im.union.keepsLines {
			moved.number = l.number
			if from, to := im.from.functions[l.function].startLine, im.to.functions[moved.function].startLine; min(l.number, from, to) > 0 {
				moved.number += to - from
			}
		}
		im.lines = append(im.lines, moved)
	}
	loc := im.from.locations[id]
	if slices.ContainsFunc(im.lines, func(l line) bool { return im.to.functions[l.function].name == 0 }) {
		return im.atAddress(loc)
	}
	// Filters match the binary's name too.
	binary := im.to.mappingSet.intern(mapping{file: im.string(im.from.mappings[loc.mapping].file)})
	return im.to.location(0, binary, im.lines)
}

// firstStartLine makes one function of those that differ only in where they start.
func (u *Union) firstStartLine(fn function) int32 {
	anywhere := fn
	anywhere.startLine = 0
	if _, ok := u.startLines[anywhere]; !ok {
		u.startLines[anywhere] = fn.startLine
	}
	return u.startLines[anywhere]
}
