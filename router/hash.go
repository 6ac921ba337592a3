package router

import "math/bits"

// slot hashes a key to a table whose size is a power of two.
func slot(key, multiplier uint64, size int) uint64 {
	return bits.ReverseBytes64(key*multiplier) & uint64(size-1)
}

// chooseHash looks for a small table in which each key has its own slot, and
// settles for a roomy one in which few share.
func chooseHash(keys []uint64, smallest int) (multiplier uint64, size int) {
	fewest := len(keys) + 1
	for n := smallest; n <= 4*smallest && fewest > 0; n *= 2 {
		if m, shared := chooseMultiplier(keys, n); shared < fewest {
			multiplier, size, fewest = m, n, shared
		}
	}
	return multiplier, size
}

// chooseMultiplier returns the best of a few, and how many keys find their slot taken.
func chooseMultiplier(keys []uint64, size int) (best uint64, fewest int) {
	const scatter = 0x9e3779b97f4a7c15 // an odd number with well-mixed bits

	fewest = len(keys) + 1
	multiplier, taken := uint64(1), make([]bool, size)
	for tries := min(64, 1+4096/fewest); tries > 0 && fewest > 0; tries-- { // with many keys, all do about as well
		multiplier *= scatter
		clear(taken)
		shared := 0
		for _, key := range keys {
			i := slot(key, multiplier, size)
			shared += int(flag(taken[i]))
			taken[i] = true
		}
		if shared < fewest {
			best, fewest = multiplier, shared
		}
	}
	return best, fewest
}
