package prof

import "slices"

// A Union numbers the samples of several dictionaries by their functions alone.
// Builds differ in their addresses and lines, so by those their stacks would have
// nothing in common; by function, fifty versions take little more room than one.
// It is not safe for concurrent use.
type Union struct {
	*Dictionary
	// startLines has the first that was seen of each function, which is keyed with none.
	startLines map[function]int32
}

// NewUnion returns an empty union.
func NewUnion() *Union { return &Union{NewDictionary(), map[function]int32{}} }

// Join returns a function that gives the union's number for one of c's.
func (u *Union) Join(c *Catalog) func(number int) int {
	from := u.b.importing(&c.tables)
	from.startLines = u.startLines
	return func(number int) int {
		s := c.samples[number]
		return u.b.number(sample{from.stack(s.stack), from.labelList(s.labels)})
	}
}

// Len returns the number of samples.
func (u *Union) Len() int { return len(u.b.samples) }

// byFunction imports a location with no lines, and with no address unless that
// is its only name.
func (im *importer) byFunction(id locationID) locationID {
	im.lines = im.lines[:0]
	for _, l := range im.from.linesOf(id) {
		im.lines = append(im.lines, line{function: im.function(l.function)})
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
func (im *importer) firstStartLine(fn function) int32 {
	anywhere := fn
	anywhere.startLine = 0
	if _, ok := im.startLines[anywhere]; !ok {
		im.startLines[anywhere] = fn.startLine
	}
	return im.startLines[anywhere]
}
