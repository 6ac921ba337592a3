package fixture

type window struct {
	events []int
	first  int
}

func (w *window) push(e int) (sum int) {
	w.events = append(w.events, e) // want "drop the elements of events that lie before first"
	for len(w.events)-w.first > 2 {
		sum += w.events[w.first] + w.events[w.first+1]
		w.first++
	}
	return sum
}

func (w *window) pushBoth(a, b int) {
	w.events = append(w.events, a, b)
}

func (w *window) waiting() (sum int) {
	if w.first == len(w.events) {
		return -1
	}
	for i := w.first; i < len(w.events); i++ {
		sum += w.events[i] * (i - w.first)
	}
	return sum
}

func Slide(values []int) (sum int) {
	w := &window{events: make([]int, 0, 4)}
	for range 90 {
		for _, v := range values[:min(len(values), 20)] {
			if v%3 == 0 {
				w.pushBoth(v, sum)
			}
			sum += w.push(v) + w.waiting()
		}
	}
	return sum
}

type mailbox struct {
	letters []string
	next    int
}

func (m *mailbox) post(letter string) (read *string) {
	m.letters = append(m.letters, letter) // want "drop the elements of letters"
	for letter != "" && m.next < len(m.letters) {
		read = &m.letters[m.next]
		m.next++
	}
	return read
}

func Pointers(letters []string) (total int) {
	var m mailbox
	first := m.post("first")
	for range 90 {
		for _, letter := range letters[:min(len(letters), 20)] {
			if read := m.post(letter); read != nil {
				total += len(*read) + len(*first)
			}
		}
	}
	return total
}

type line struct {
	people []int
	served int
}

func (l *line) joinAll(people []int) { l.people = append(l.people, people...) }

func (l *line) join(person int) {
	l.people = append(l.people, person) // want "drop the elements of people"
}

func (l *line) serve() int {
	if l.served == len(l.people) {
		return -1
	}
	person := l.people[l.served]
	l.served++
	return person
}

func Serve(people []int) (sum int) {
	var l line
	for i := range 300 {
		l.join(i)
		l.joinAll(people[:min(len(people), i%2)])
		sum += i*l.serve() + l.serve()
	}
	return sum
}
