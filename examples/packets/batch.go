package main

import (
	"errors"
	"sync"
)

// decodeBatch decodes packets in parallel, and returns how many points they hold.
func decodeBatch(packets [][]byte) (int, error) {
	counts := make([]int, len(packets))
	errs := make([]error, len(packets))
	var wg sync.WaitGroup
	for i, packet := range packets {
		wg.Go(func() {
			points, err := decodePacket(packet)
			counts[i], errs[i] = len(points), err
		})
	}
	wg.Wait()

	total := 0
	for _, count := range counts {
		total += count
	}
	return total, errors.Join(errs...)
}
