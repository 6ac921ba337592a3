package fixture

import "math/bits"

func Negative(xs []int) (sum int) {
	for _, x := range xs {
		sum += x / 2 // want "may be negative"
		sum %= 4     // want "may be negative"
	}
	return sum
}

func Overflows(a, b int64) (sum int64) {
	for a >= 0 && b >= 0 && sum == 0 {
		sum = (a+b)/4 + 1 // want "may overflow"
	}
	return sum
}

func SeenBeforeTheIndex(t []byte, x int) int {
	lo, hi := 0, len(t)
	for lo < hi {
		mid := (lo + hi) / 2 // want "may overflow"
		if mid > x || t[mid] > 0 {
			hi = mid
		} else {
			lo = max(mid+1, 0)
		}
	}
	return lo
}

func NotAMatch(data []byte, u uint, f float64) (sum int) {
	at := 0
	for i, b := range data {
		at = (at + int(b)) & 0xff
		sum += at/3 + at/-2 + at/1 + at/bits.UintSize + int(u/2) + len(data)/2 + i%4
		if sum%2 == 0 && f/2 > 0 {
			sum++
		}
	}
	return sum
}

const halves = 2

func MidpointByName(data []byte, lo, hi int8) (sum int) {
	lo, hi = lo&127, hi&127
	data = append(data, make([]byte, 128)...)
	for range 2 {
		mid := (lo + hi) / halves // want "may overflow"
		sum += int(data[mid])
	}
	return sum
}
