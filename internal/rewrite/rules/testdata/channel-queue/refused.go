package fixture

type started struct {
	startedCh chan int
}

func (q *started) cycle(n int) int {
	q.startedCh = make(chan int, 4)
	q.startedCh <- n
	select {
	case n = <-q.startedCh:
	default:
	}
	return n
}

func start(q *started) { go q.cycle(1) }

type closed struct {
	closedCh chan int
}

func (q *closed) cycle(n int) int {
	q.closedCh = make(chan int, 4)
	q.closedCh <- n
	select {
	case n = <-q.closedCh:
	default:
	}
	return n
}

func (q *closed) end() { close(q.closedCh) }

type handed struct {
	handedCh chan int
}

func (q *handed) cycle(n int) int {
	q.handedCh = make(chan int, 4)
	q.handedCh <- n
	select {
	case n = <-q.handedCh:
	default:
	}
	return n
}

func (q *handed) out() <-chan int { return q.handedCh }

type sized struct {
	sizedCh chan int
}

func (q *sized) cycle(n int) int {
	q.sizedCh = make(chan int, n)
	q.sizedCh <- n
	select {
	case n = <-q.sizedCh: // want "not one constant"
	default:
	}
	return n
}

type unkeyed struct {
	unkeyedCh chan int
}

func (q *unkeyed) cycle(n int) int {
	q.unkeyedCh = make(chan int, 4)
	q.unkeyedCh <- n
	select {
	case n = <-q.unkeyedCh: // want "cannot be edited"
	default:
	}
	return n
}

func unkeyedOf(c chan int) *unkeyed { return &unkeyed{c} }
