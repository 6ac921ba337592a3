package router

import "encoding/binary"

// Paths are read a word of eight bytes at a time. All of this is inlined, so
// that the loops which use it make no calls.

// wordAt returns the word at path[i], given tailOf(path).
func wordAt(path []byte, i uint, tail uint64) uint64 {
	if i+8 <= uint(len(path)) {
		return word(path[i : i+8 : i+8])
	}
	return tail >> ((i + 7 - uint(len(path))) * 8 % 64)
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
	const ones = 0x0101010101010101
	w ^= '/' * ones
	return (w - ones) &^ w & (0x80 * ones)
}

// token cuts w off after its first slash, if it has one. The end of a path counts
// as a slash. So "/v1/subscriptions" is the tokens "v1/", "subscrip" and "tions/",
// each of which is one integer.
func token(w, slash uint64) uint64 { return w & (slash ^ (slash - 1)) }

// word returns the first eight bytes of b, the first lowest.
func word(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// edges returns the bytes at both ends of a text that is not empty. With its
// length, they identify one of up to edgeBytes.
func edges(s string) (head, tail uint64) {
	b, n := []byte(s), len(s)
	if n >= 8 {
		return binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	}
	if n >= 4 {
		return uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	}
	return uint64(s[0])<<8 | uint64(s[n/2]), uint64(s[n-1])
}

const edgeBytes = 16
