package prof

import "slices"

// An importer copies entries of other tables as they are asked for, once each.
type importer struct {
	to   *interner
	from *tables

	known     map[mapping]mappingID // wherever they were loaded
	mappings  []mappingID
	strings   []stringID
	functions []functionID
	locations []locationID
	stacks    []stackID
	labels    []listID
	lines     []line
	path      []stackID

	union *Union // that it imports to, or nil
}

func (in *interner) importing(from *tables) *importer {
	im := &importer{
		to: in, from: from, known: map[mapping]mappingID{},
		mappings:  make([]mappingID, len(from.mappings)),
		strings:   make([]stringID, len(from.strings)),
		functions: make([]functionID, len(from.functions)),
		locations: make([]locationID, len(from.locations)),
		stacks:    make([]stackID, len(from.stacks)),
		labels:    make([]listID, len(from.labels.ends)),
	}
	for id, m := range slices.Backward(in.mappingSet.items) {
		im.known[m.anywhere()] = mappingID(id)
	}
	if len(from.mappings) > 1 {
		im.mapping(1) // The main binary stays first.
	}
	return im
}

func (im *importer) string(id stringID) stringID {
	if id != 0 && im.strings[id] == 0 {
		im.strings[id] = im.to.string([]byte(im.from.strings[id]))
	}
	return im.strings[id]
}

// mapping takes a binary that was loaded elsewhere as the one first seen, or each
// run of a position-independent program would share no stack with the others.
func (im *importer) mapping(id mappingID) mappingID {
	if id == 0 || im.mappings[id] != 0 {
		return im.mappings[id]
	}
	m := im.from.mappings[id]
	m.file, m.buildID = im.string(m.file), im.string(m.buildID)
	if im.mappings[id] = im.known[m.anywhere()]; im.mappings[id] == 0 {
		im.mappings[id] = im.to.mappingSet.intern(m)
	}
	return im.mappings[id]
}

func (m mapping) anywhere() mapping {
	m.start, m.limit = 0, m.limit-m.start
	return m
}

func (im *importer) function(id functionID) functionID {
	if id != 0 && im.functions[id] == 0 {
		fn := im.from.functions[id]
		fn = function{im.string(fn.name), im.string(fn.systemName), im.string(fn.file), fn.startLine}
		if im.union != nil {
			fn.startLine = im.union.firstStartLine(fn)
		}
		im.functions[id] = im.to.function(fn)
	}
	return im.functions[id]
}

func (im *importer) location(id locationID) locationID {
	switch {
	case im.locations[id] != 0:
	case im.union != nil:
		im.locations[id] = im.ofAnyBuild(id)
	default:
		im.lines = im.lines[:0]
		for _, l := range im.from.linesOf(id) {
			im.lines = append(im.lines, line{im.function(l.function), l.number})
		}
		im.locations[id] = im.atAddress(im.from.locations[id])
	}
	return im.locations[id]
}

// atAddress imports a location whose lines have just been gathered.
func (im *importer) atAddress(loc location) locationID {
	m := im.mapping(loc.mapping)
	moved := im.to.mappingSet.items[m].start - im.from.mappings[loc.mapping].start
	return im.to.location(loc.address+moved, m, im.lines)
}

func (im *importer) stack(id stackID) stackID {
	im.path = im.path[:0]
	for ; id != 0 && im.stacks[id] == 0; id = im.from.stacks[id].caller {
		im.path = append(im.path, id)
	}
	copied := im.stacks[id]
	for _, id := range slices.Backward(im.path) {
		copied = im.to.tree.call(copied, im.location(im.from.stacks[id].leaf))
		im.stacks[id] = copied
	}
	return copied
}

func (im *importer) labelList(id listID) listID {
	if id != 0 && im.labels[id] == 0 {
		list := slices.Clone(im.from.labels.at(id))
		for i, l := range list {
			list[i] = im.label(l)
		}
		im.labels[id] = im.to.labelList(list)
	}
	return im.labels[id]
}

func (im *importer) label(l label) label {
	return label{im.string(l.key), im.string(l.text), im.string(l.unit), l.number}
}
