package fixture

type ledger struct{ lines int }

func (l *ledger) note() { l.lines++ }

func (o *Order) dear() bool { return o.Price > 3 }

func CallWritesElsewhere(orders []Order) (total int) {
	l := &ledger{}
	for _, order := range orders { // want "by index"
		l.note()
		total += order.cost()
	}
	return total + l.lines
}

func ReadsThroughAddress(orders []Order) (n int) {
	for _, order := range orders { // want "by index"
		if order.dear() {
			n++
		}
	}
	return n
}

var report = func(int) {}

func OwnSlice(a, b Order) (total int) {
	both := []Order{a, b}
	for i, order := range both { // want "by index"
		report(i)
		total += order.cost()
	}
	return total
}

func OwnSliceWritten(a, b Order) (total int) {
	both := []Order{a, b}
	for i, order := range both { // want "may be written"
		both[i].Price++
		total += order.cost()
	}
	return total
}
