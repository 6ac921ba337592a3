package fixture

type record struct {
	id    int
	name  string
	marks [8]int
}

func (r *record) first() int { return r.marks[0] }

func records(ids []int) (all []record) {
	for _, id := range ids {
		all = append(all, record{id: id, name: "r", marks: [8]int{id, 1}})
	}
	return all
}

func (r record) label(n int) int { return len(r.name) + r.first() + n } // want "pass r to label"

func outer(r record, report func(int)) int { // want "pass r to outer"
	report(r.id)
	return inner(r, report)
}

func inner(r record, report func(int)) int { // want "pass r to inner"
	report(1)
	return r.marks[1]
}

func among(n int, a, b, c record) bool { // want "pass b to among"
	a.id, c.id = n, n
	return a == b || b == c
}

func depth(r record, n int) int { // want "pass r to depth"
	if n <= 0 {
		return r.id
	}
	return depth(r, n/2) + 1
}

func Receiver(ids []int, i int) int {
	all := records(ids)
	return all[i].label(i)
}

func (r record) double() int { return 2 * r.id } // want "pass r to double"

func (r record) either(ok bool) bool { return ok || r.id > 0 } // want "pass r to either"

func ThroughPointer(ok bool) int {
	r := map[bool]*record{true: {id: 3}}[ok]
	n := r.double()
	r.id++
	if r.either(ok) {
		n++
	}
	return n
}

func PassedOn(id int) int {
	report := func(int) {}
	r := record{id: id}
	return outer(r, report) + outer(record{id: 2}, report)
}

func SharedType(ids []int) bool {
	all := records(ids)
	return among(1, all[0], all[1], all[0])
}

func Recursive(id, n int) int { return depth(record{id: id}, n) }
