package fixture

func overwrites(r record, all []record) int { // want "may be written"
	all[0].id++
	return r.id
}

func Overwritten(ids []int) int {
	all := records(ids)
	return overwrites(all[0], all)
}

func bumps(r record, id *int) int { // want "may be written"
	*id++
	return r.id
}

func AlsoLent(id int) int {
	r := record{id: id}
	return bumps(r, &r.id)
}

func callsBack(r record, f func()) int { // want "may be written"
	f()
	return r.id
}

func CalledBack(ids []int) int {
	all := records(ids)
	return callsBack(all[0], func() { all[0].id++ })
}

func (r record) perhaps(n int) bool { return n > 0 && r.id > 0 } // want "nil pointer"

func ThroughNil(ok bool, n int) bool {
	var r *record
	if ok {
		r = &record{}
	}
	return r.perhaps(n)
}

func ofEntry(r record) int { return r.id } // want "no address"

func Entry(id int) int { return ofEntry(map[int]record{1: {id: 2}}[id]) }

func asValue(r record) int { return r.id } // want "not only called"

var valueHook = asValue

func postponed(r record, id *int) { *id = r.id } // want "not only called"

func Postponed(id int) (got int) {
	r := record{id: id}
	defer postponed(r, &got)
	r.id++
	return 0
}

func (r record) key() int { return r.id } // want "not only called"

func Implements(id int) bool {
	r := record{id: id}
	_, ok := any(r).(interface{ key() int })
	return ok && r.key() > 0
}

func elsewhere(r record) int { return r.id } // want "another build"

func Elsewhere() int { return elsewhere(record{}) }

func nested(r record, n int) (sum int) { // want "move to the heap"
	for i := range min(n, 2) {
		child := record{id: i}
		sum += nested(child, i)
	}
	return sum + r.id
}

func Nested(n int) int { return nested(record{}, n) }

func changes(r record) int {
	r.id++
	return r.id
}

func Changes() int { return changes(record{}) }

func pick(table [10000]int, i int) int { // want "very large literal"
	return table[i&1]
}

func Pick(i int) int { return pick([10000]int{1: i}, i) }
