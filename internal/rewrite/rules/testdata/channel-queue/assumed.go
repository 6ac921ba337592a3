package fixture

type Exported struct {
	exportedCh chan int
}

func (q *Exported) cycle(n int) int {
	q.exportedCh = make(chan int, 4)
	q.exportedCh <- n
	select {
	case n = <-q.exportedCh: // want "assumes that no two goroutines"
	default:
	}
	return n
}

func Cycle(n int) int { return new(Exported).cycle(n) }

type global struct {
	globalCh chan int
}

func (q *global) cycle(n int) int {
	q.globalCh = make(chan int, 4)
	q.globalCh <- n
	select {
	case n = <-q.globalCh: // want "assumes that no two goroutines"
	default:
	}
	return n
}

var theGlobal global

func useGlobal() { theGlobal.cycle(1) }

type boxed struct {
	boxedCh chan int
}

func (q *boxed) cycle(n int) int {
	q.boxedCh = make(chan int, 4)
	q.boxedCh <- n
	select {
	case n = <-q.boxedCh: // want "assumes that no two goroutines"
	default:
	}
	return n
}

func box() any { return &boxed{} }

type captured struct {
	capturedCh chan int
}

func (q *captured) cycle(n int) int {
	q.capturedCh = make(chan int, 4)
	q.capturedCh <- n
	select {
	case n = <-q.capturedCh: // want "assumes that no two goroutines"
	default:
	}
	return n
}

func capture(q *captured) func() { return func() { q.cycle(1) } }

type bound struct {
	boundCh chan int
}

func (q *bound) cycle(n int) int {
	q.boundCh = make(chan int, 4)
	q.boundCh <- n
	select {
	case n = <-q.boundCh: // want "assumes that no two goroutines"
	default:
	}
	return n
}

func bind(q *bound) func(int) int { return q.cycle }
