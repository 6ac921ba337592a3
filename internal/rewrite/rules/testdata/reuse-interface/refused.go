package fixture

import "fmt"

func Changed(n int, s string) any {
	switch v := pick(n, s).(type) {
	case int:
		v++
		return v
	case pair:
		v.a = 7
		return v
	}
	return nil
}

func MayHaveFailed(n int, s string) any {
	text, ok := pick(n, s).(string)
	if !ok {
		n++
	}
	return text
}

func (p pair) String() string { return "pair" }

func Narrower(n int, s string) fmt.Stringer {
	if p, ok := pick(n, s).(pair); ok {
		return p
	}
	return nil
}

func NoPlaceForAName(n int, s string) any {
	switch n++; v := pick(n, s).(type) {
	case int:
		return v // want "may have changed"
	}
	return nil
}

func orZero(x any) any {
	if n, ok := x.(int); ok {
		return n
	}
	return 0
}

func CallersStack(s string) any { return orZero(s) }
