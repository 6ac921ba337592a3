package router

import (
	"encoding/binary"
	"math/bits"
	"net/http"
)

// This file is the hot path. It reads a path a word of eight bytes at a time,
// and its loops make no calls, so that they stay in registers.
//
// A token is a word cut off after its first slash, if it has one. The end of
// the path counts as a slash. So "/v1/subscriptions" is the tokens "v1/",
// "subscrip" and "tions/", each of which is one integer and one table look-up.

// walk returns the ending of path, and where its segments are. The ending is
// empty if no route matches, or if the path is not clean.
func (a *automaton) walk(text string) (*ending, cuts) {
	path, states := []byte(text), a.states // not a copy, as it is only read
	if len(path) == 0 || path[0] != '/' {
		return &a.endings[0], cuts{}
	}
	var at offsets
	s, depth, tail := &states[a.start], uint(0), tailOf(path)
segments:
	for i := uint(1); i <= uint(len(path)); i++ {
		w := wordAt(path, i, tail)
		slash := firstSlash(w)
		if byte(w)|1 == '/' { // a slash or a dot
			if i == uint(len(path)) {
				return &a.endings[a.endings[s.ending].slash], at.cuts(depth, len(path))
			}
			if t := token(w, slash); t == '/' || t == '.'|'/'<<8 || t == '.'|'.'<<8|'/'<<16 {
				return &a.endings[0], cuts{}
			}
		}
		depth++
		other := s.other
		for s.table != 0 {
			if s = s.follow(states, token(w, slash)); s == nil {
				break
			}
			if slash != 0 {
				i += uint(bits.TrailingZeros64(slash)) / 8
				at[depth%uint(len(at))] = byte(i)
				continue segments
			}
			i += 8
			w = wordAt(path, i, tail)
			slash = firstSlash(w)
		}
		for slash == 0 {
			i += 8
			slash = firstSlash(wordAt(path, i, tail))
		}
		s = &states[other]
		i += uint(bits.TrailingZeros64(slash)) / 8
		at[depth%uint(len(at))] = byte(i)
	}
	return &a.endings[s.ending], at.cuts(depth, len(path))
}

// follow returns the state that a token leads to, or nil.
func (s *state) follow(states []state, token uint64) *state {
	for s = &states[s.slot(token)]; s.token != token; s = &states[s.next] {
		if s.next == 0 {
			return nil
		}
	}
	return s
}

const scatter = 0x9e3779b97f4a7c15 // an odd number with well-mixed bits

func (s *state) slot(token uint64) uint32 {
	return s.table + bits.ReverseBytes32(uint32(token*scatter>>32)*s.multiplier)&s.mask
}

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

// otherMethod is the methodIndex of every method that is not common.
const otherMethod = 7

func commonMethods() [otherMethod]string {
	return [...]string{"GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS"}
}

// methodIndex returns the position of method in commonMethods, or otherMethod.
func methodIndex(method string) int {
	switch method {
	case http.MethodGet:
		return 0
	case http.MethodPost:
		return 1
	case http.MethodPut:
		return 2
	case http.MethodDelete:
		return 3
	case http.MethodPatch:
		return 4
	case http.MethodHead:
		return 5
	case http.MethodOptions:
		return 6
	}
	return otherMethod
}
