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

type shelf struct {
	top   record
	reads int
}

func (s *shelf) count() { s.reads++ }

func Element(ids []int, i int) (string, bool) {
	all := records(ids)
	r := all[i] // want "point r at all[i]"
	i++
	return r.name, r == record{} || r.first() == i
}

func Field(id int) int {
	s := &shelf{top: record{id: id}}
	top := s.top // want "point top at s.top"
	s.count()
	return top.id + s.reads
}

var report = func(int) {}

func OfLocal(id int) int {
	s := shelf{top: record{id: id}}
	top := s.top // want "point top at s.top"
	report(id)
	return top.id
}

func WrittenAfterwards(ids []int) int {
	all := records(ids)
	r := all[0] // want "point r"
	id := r.id
	all[0].id++
	return id + all[0].id
}
