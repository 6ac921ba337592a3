package fixture

import "sync"

type last struct {
	lastItems []int
	lastHead  int
}

func (q *last) put(v int) int {
	q.lastItems = append(q.lastItems, v) // want "an element before"
	v = q.lastItems[q.lastHead]
	q.lastHead++
	return v
}

func (q *last) more() int { return q.lastItems[len(q.lastItems)-1] }

type counted struct {
	countedItems []int
	countedHead  int
}

func (q *counted) put(v int) int {
	q.countedItems = append(q.countedItems, v) // want "an element before"
	v = q.countedItems[q.countedHead]
	q.countedHead++
	return v
}

func (q *counted) more() int { return len(q.countedItems) }

type marked struct {
	markedItems []int
	markedHead  int
}

func (q *marked) put(v int) int {
	q.markedItems = append(q.markedItems, v) // want "an element before"
	v = q.markedItems[q.markedHead]
	q.markedHead++
	return v
}

func (q *marked) more() int {
	mark := q.markedHead
	q.put(1)
	return q.markedItems[mark]
}

type ranged struct {
	rangedItems []int
	rangedHead  int
}

func (q *ranged) put(v int) int {
	q.rangedItems = append(q.rangedItems, v) // want "an element before"
	v = q.rangedItems[q.rangedHead]
	q.rangedHead++
	return v
}

func (q *ranged) more() (sum int) {
	for _, v := range q.rangedItems {
		sum += v
	}
	return sum
}

type growing struct {
	growingItems []int
	growingHead  int
}

func (q *growing) put(v int) int {
	q.growingItems = append(q.growingItems, v) // want "an element before"
	v = q.growingItems[q.growingHead]
	q.growingHead++
	return v
}

func (q *growing) more() {
	for i := q.growingHead; i < len(q.growingItems); i++ {
		if q.growingItems[i] > 0 {
			q.put(0)
		}
	}
}

type mixed struct {
	mixedItems []int
	mixedHead  int
}

func (q *mixed) put(v int) int {
	q.mixedItems = append(q.mixedItems, v) // want "an element before"
	v = q.mixedItems[q.mixedHead]
	q.mixedHead++
	return v
}

func (q *mixed) more(other *mixed) bool { return q.mixedHead < len(other.mixedItems) }

type skipped struct {
	skippedItems []int
	skippedHead  int
}

func (q *skipped) put(v int) int {
	q.skippedItems = append(q.skippedItems, v) // want "another goroutine"
	v = q.skippedItems[q.skippedHead]
	q.skippedHead++
	return v
}

func (q *skipped) more() { q.skippedHead++ }

type locked struct {
	lockedItems []int
	lockedHead  int
}

func (q *locked) put(v int) int {
	q.lockedItems = append(q.lockedItems, v) // want "another goroutine"
	v = q.lockedItems[q.lockedHead]
	q.lockedHead++
	return v
}

func (q *locked) more(mu *sync.Mutex) {
	mu.Lock()
	q.lockedItems[q.lockedHead] = 0
	mu.Unlock()
	q.lockedHead++
}

type called struct {
	calledItems []int
	calledHead  int
}

func (q *called) put(v int) int {
	q.calledItems = append(q.calledItems, v) // want "order"
	v = q.calledItems[q.calledHead]
	q.calledHead++
	return v
}

func (q *called) more(next func() int) { q.calledItems = append(q.calledItems, next()) }

type twin struct {
	twinItems []int
	twinHead  int
}

func (q *twin) put(v int) int {
	q.twinItems = append(q.twinItems, v) // want "cannot see"
	v = q.twinItems[q.twinHead]
	q.twinHead++
	return v
}

type alike struct {
	twinItems []int
	twinHead  int
}

type tested struct {
	testedItems []int
	testedHead  int
}

func (q *tested) put(v int) int {
	q.testedItems = append(q.testedItems, v) // want "cannot see"
	v = q.testedItems[q.testedHead]
	q.testedHead++
	return v
}

type rewound struct {
	rewoundItems []int
	rewoundHead  int
}

func (q *rewound) put(v int) int {
	q.rewoundItems = append(q.rewoundItems, v)
	v = q.rewoundItems[q.rewoundHead]
	q.rewoundHead++
	return v
}

func (q *rewound) more() { q.rewoundItems, q.rewoundHead = q.rewoundItems[:0], 0 }

type wrapped struct {
	wrappedItems []int
	wrappedHead  int
}

func (q *wrapped) put(v int) {
	q.wrappedItems = append(q.wrappedItems, v) // want "another goroutine"
}

func (q *wrapped) take() (v int) {
	v = q.wrappedItems[q.wrappedHead]
	release()
	q.wrappedHead++
	return v
}

var guard sync.Mutex

func release() { guard.Unlock() }
