package fixture

type span struct{ first, last rune }

func Search(t []int32, x int32) int {
	lo, hi := 0, len(t)-1
	for hi >= lo {
		mid := (lo + hi) / 2 // want "compute (lo + hi) / 2 with no correction"
		if x == int32(mid) {
			return -1
		} else if t[mid] < x {
			lo = mid + 1
		} else {
			hi = mid - 1
		}
	}
	return lo
}

func searchAny[T any](t []T, below func(T) bool) int {
	lo, hi := 0, len(t)
	for lo < hi {
		mid := (lo + hi) / 2 // want "no correction"
		if below(t[mid]) {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

func SearchBytes(t []byte, x byte) int { return searchAny(t, func(b byte) bool { return b < x }) }

func Distance(t []string, x string) int {
	lo, hi := 0, len(t)
	for lo < hi {
		switch mid := lo + (hi-lo)/2; { // want "(hi-lo)/2"
		case t[mid] < x:
			lo = mid + 1
		default:
			hi = mid
		}
	}
	return lo
}

const (
	slots       = 8
	width int64 = 4
)

func Ring(data []byte) (sum int) {
	at, wide := 0, int64(0)
	for _, b := range data {
		at = (at + int(b)) % 251
		wide = (wide + int64(b)) % 251
		sum += at%16 + at/slots/(1<<1) - int(wide%width) // want "6 divisions"
		at /= 2
		at %= 64
	}
	return sum
}
