package fixture

type entry struct {
	depth int
	name  string
}

func (e *entry) deepen() { e.depth++ }

func rename(e *entry, name string) { e.name = name }

type walker struct {
	stack []entry
	sizes []int
	seen  int
}

func (w *walker) push(name string) {
	w.stack = append(w.stack, entry{len(name), name}) // want "double w.stack when it is full, starting at 4"
	top := &w.stack[len(w.stack)-1]
	top.deepen()
	rename(top, name+"!")
}

func (w *walker) pop() entry {
	last := len(w.stack) - 1
	top := w.stack[last]
	w.stack = w.stack[:last]
	return top
}

func Walk(names []string) (total int) {
	var w walker
	for _, name := range names {
		if name == "" {
			total += w.pop().depth
			continue
		}
		w.push(name)
	}
	for _, e := range w.stack {
		total += len(e.name)
	}
	return total
}

func (w *walker) note(n int) {
	w.seen += 1
	w.sizes = append(w.sizes, 100/n) // want "double w.sizes"
}

func StaysNil(n int) (isNil bool) {
	w := &walker{}
	defer func() {
		recover()
		isNil = w.sizes == nil
	}()
	w.note(n)
	return
}

// A value receiver that only reads is no copy to speak of.
func (w walker) depth() int { return len(w.stack) }
