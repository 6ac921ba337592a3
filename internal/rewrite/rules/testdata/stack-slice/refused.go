package fixture

import "fmt"

func Returned(words []string) []string {
	var all []string
	for _, word := range words {
		all = append(all, word)
	}
	return all
}

func ComparedWithNil(words []string) bool {
	var all []string // want "whether it is nil"
	for _, word := range words {
		all = append(all, word)
	}
	return all == nil
}

func Resliced(words []string) int {
	var all []string // want "its capacity"
	for _, word := range words {
		all = append(all, word)
	}
	return len(all[:3])
}

func Shared(ns []int) int {
	var all []int // want "its capacity"
	all = append(all, 1)
	first := all
	for _, n := range ns {
		all = append(all, n)
	}
	all[0] = 2
	return first[0]
}

func GrowsWhileRanged(ns []int) (sum int) {
	var all []int // want "its capacity"
	all = append(all, ns...)
	for i, n := range all {
		all = append(all, n)
		all[i+1] = 0
		sum += n
	}
	return sum
}

func SharedWithAFailure(s string) (err error) {
	head := make([]byte, 4) // want "may share its elements"
	defer clear(head)
	if copy(head, s) < 4 {
		return fmt.Errorf("short header %x", head)
	}
	return nil
}

func whole(b []byte) error { return fmt.Errorf("%x", b[:4]) }

func FailureLooksPastTheEnd(s string) error {
	head := make([]byte, 2, 4)
	if copy(head, s) < 2 {
		return whole(head)
	}
	return nil
}

func send(b []byte) error {
	if text := fmt.Sprint(b); len(text) > 100 {
		return fmt.Errorf("%d is too long", len(text))
	}
	return nil
}

func MostlySucceeds(n uint8) error {
	block := make([]byte, int(n))
	if n > 0 {
		return send(block)
	}
	return nil
}

func KeptForTheNextTurn(n uint8) int {
	var last []int
	for range 3 {
		row := make([]int, int(n))
		copy(row, last)
		last = row
	}
	return len(last)
}
