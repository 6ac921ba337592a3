package fixture

import "sync"

func (s *shelf) renumber() { s.top.id++ }

func Swapped(ids []int) int {
	all := records(ids)
	r := all[0] // want "may be written"
	all[0] = all[1]
	return r.id
}

func WrittenByCall(id int) int {
	s := &shelf{top: record{id: id}}
	top := s.top // want "may be written"
	s.renumber()
	return top.id
}

func WrittenInLoop(id int) (sum int) {
	s := shelf{top: record{id: id}}
	top := s.top // want "may be written"
	for range 2 {
		sum += top.id
		s.top.id++
	}
	return sum
}

func (r *record) after(s *shelf) int {
	s.renumber()
	return r.id
}

func WrittenWhileLent(id int) int {
	s := &shelf{top: record{id: id}}
	top := s.top // want "may be written"
	return top.after(s)
}

func underLock(mu *sync.Mutex, s *shelf) int {
	mu.Lock()
	top := s.top // want "may be written"
	mu.Unlock()
	return top.id
}

func Jumps(id int) int {
	s := shelf{top: record{id: id}}
	top := s.top // want "goto"
again:
	if id = top.id; s.top.id != 7 {
		s.top.id = 7
		goto again
	}
	return id
}

func Changed(ids []int) int {
	all := records(ids)
	r := all[0]
	r.id++
	return r.id + all[0].id
}

func Small(ids [][2]int) int {
	pair := ids[0]
	return pair[1]
}
