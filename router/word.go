package router

import (
	"encoding/binary"
	"math/bits"
)

// Paths are read a word of eight bytes at a time. All of this is inlined, so
// that the loops which use it make no calls.

const ones = 0x0101010101010101 // times a byte, repeats it

// wordAfter returns the word that follows path[i], given tailOf(path).
func wordAfter(path []byte, i uint, tail uint64) uint64 {
	if i+9 <= uint(len(path)) {
		return word(path[i+1 : i+9 : i+9])
	}
	return tail >> ((i - uint(len(path))) * 8 % 64)
}

// tailOf returns the last word of path and a slash.
func tailOf(path []byte) (w uint64) {
	if len(path) >= 8 {
		w = word(path[len(path)-8:])
	} else {
		for _, c := range path {
			w = w>>8 | uint64(c)<<56
		}
	}
	return w>>8 | '/'<<56
}

// firstSlash returns a number whose lowest set bit is the top bit of the first
// slash in w, or 0 if there is none.
func firstSlash(w uint64) uint64 {
	w ^= '/' * ones
	return (w - ones) &^ w & (0x80 * ones)
}

// countSlashes returns how many bytes of w are slashes.
func countSlashes(w uint64) int {
	w ^= '/' * ones
	return int(^(w&(0x7f*ones) + 0x7f*ones | w) >> 7 & ones * ones >> 56)
}

// token cuts w off after its first slash, if it has one. The end of a path counts
// as a slash. So "/v1/subscriptions" is the tokens "v1/", "subscrip" and "tions/",
// each of which is one integer.
func token(w, slash uint64) uint64 { return w & (slash ^ (slash - 1)) }

// tokenSize returns the length of that token. A mask of n bytes times -0x0807…01
// has n as its top byte, which is cheaper than a bit scan on some processors.
func tokenSize(slash uint64) uint {
	return uint((slash ^ (slash - 1)) * (1<<64 - 0x0807060504030201) >> 56)
}

// word returns the first eight bytes of b, the first lowest.
func word(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// A sample is the bytes at the ends and the middle of a text. With its length,
// they identify one of up to sampleBytes.
type sample struct{ head, middle, tail uint64 }

const sampleBytes = 24

// sampleOf takes a text that is not empty.
func sampleOf(b []byte) sample {
	n := len(b)
	if n >= 8 {
		return sample{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n/2-4:][:8]), binary.LittleEndian.Uint64(b[n-8:])}
	}
	if n >= 4 {
		return sample{uint64(binary.LittleEndian.Uint32(b)), 0, uint64(binary.LittleEndian.Uint32(b[n-4:]))}
	}
	return sample{uint64(b[0]), uint64(b[n/2]), uint64(b[n-1])}
}

func (s sample) key() uint64 {
	return s.head + bits.RotateLeft64(s.middle, 11) + bits.RotateLeft64(s.tail, 29)
}

// equalBeyondSample is == for texts that have the same sample, with no call.
func equalBeyondSample(s, t string) bool {
	if len(s) != len(t) {
		return false
	}
	if len(s) > sampleBytes {
		a, b := []byte(s), []byte(t)
		for i := 8; i < len(a)-8; i += 8 {
			if word(a[i:i+8]) != word(b[i:i+8]) {
				return false
			}
		}
	}
	return true
}
