package fixture

import (
	"fmt"
	"runtime"
	"time"
)

type suit int

func (s suit) String() string {
	switch s {
	case 0:
		return "clubs"
	case 1:
		return "hearts"
	}
	return "other"
}

type fault string

func (f fault) Error() string  { return string(f) }
func (f fault) String() string { return "not this one" }

func Card(n int, d int64) string {
	return fmt.Sprintf("%d of %-8s after %v", suit(n), suit(n), time.Duration(d)) // want "without fmt"
}

func ErrorGoesFirst(s string) string {
	return fmt.Sprint(fault(s)) // want "without fmt"
}

type digit int

func (d digit) String() string { return "012"[d:] }

type counted int

var unit = "m"

func (counted) String() string { return unit }

type traced int

func (traced) String() string {
	_, file, _, _ := runtime.Caller(1)
	return file
}

type odd int

func (odd) String() int { return 1 }

func MethodsThatStay(n int, isNil bool) []string {
	s := new(suit)
	if isNil {
		s = nil
	}
	return []string{
		fmt.Sprint(digit(n)),       // want "has a method"
		fmt.Sprint(counted(n)),     // want "has a method"
		fmt.Sprint(traced(n)),      // want "has a method"
		fmt.Sprint(odd(n)),         // want "has a method"
		fmt.Sprint(s),              // want "has a method"
		fmt.Sprintf("%x", suit(n)), // want "has a method"
	}
}
