package fixture

import "fmt"

type untested struct {
	untestedItems []int
	untestedHead  int
}

func (q *untested) put(v int) {
	q.untestedItems = append(q.untestedItems, v) // want "assumes that no code depends"
}

func (q *untested) take() (v int) {
	v = q.untestedItems[q.untestedHead]
	q.untestedHead++
	return v
}

type short struct {
	shortItems []int
	shortHead  int
}

func (q *short) put(v int) {
	q.shortItems = append(q.shortItems, v) // want "assumes that no code depends"
}

func (q *short) take() (v int) {
	if len(q.shortItems)-q.shortHead >= 1 {
		v = q.shortItems[q.shortHead] + q.shortItems[q.shortHead+1]
		q.shortHead++
	}
	return v
}

type stale struct {
	staleItems []int
	staleHead  int
}

func (q *stale) put(v int) {
	q.staleItems = append(q.staleItems, v) // want "assumes that no code depends"
}

func (q *stale) take() (v int) {
	if q.staleHead < len(q.staleItems) {
		q.staleHead++
		v = q.staleItems[q.staleHead]
	}
	return v
}

type overrun struct {
	overrunItems []int
	overrunHead  int
}

func (q *overrun) put(v int) {
	q.overrunItems = append(q.overrunItems, v) // want "assumes that no code depends"
}

func (q *overrun) take() (v int) {
	if q.overrunHead != len(q.overrunItems) {
		v = q.overrunItems[q.overrunHead]
	}
	q.overrunHead++
	return v
}

type either struct {
	eitherItems []int
	eitherHead  int
}

func (q *either) put(v int) {
	q.eitherItems = append(q.eitherItems, v) // want "assumes that no code depends"
}

func (q *either) take() (v int) {
	if v == 0 || q.eitherHead < len(q.eitherItems) {
		v = q.eitherItems[q.eitherHead]
		q.eitherHead++
	}
	return v
}

type preset struct {
	presetItems []int
	presetHead  int
}

func (q *preset) put(v int) {
	q.presetItems = append(q.presetItems, v) // want "assumes that no code depends"
}

func (q *preset) take() (v int) {
	if q.presetHead < len(q.presetItems) {
		v = q.presetItems[q.presetHead]
		q.presetHead++
	}
	return v
}

func newPreset(n int) *preset { return &preset{presetHead: n} }

type printed struct {
	printedItems []int
	printedHead  int
}

func (q *printed) put(v int) {
	q.printedItems = append(q.printedItems, v) // want "assumes that no code depends"
}

func (q *printed) take() (v int) {
	if q.printedHead < len(q.printedItems) {
		v = q.printedItems[q.printedHead]
		q.printedHead++
	}
	return v
}

func (q *printed) show() string { return fmt.Sprint(*q) }
