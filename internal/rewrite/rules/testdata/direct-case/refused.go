package fixture

import "fmt"

type code int

func (c code) String() string { return "code" }

func describe(v any, n int) string {
	switch x := v.(type) {
	case fmt.Stringer:
		return x.String()
	case code:
		return "unreachable"
	case int8, int16:
		return "small"
	case int32:
		if x > 0 {
			break
		}
		return "not positive"
	case int64:
		n++
	case uint:
		n := int(x)
		return fmt.Sprint(n)
	case uint32:
		return fmt.Sprint(v)
	case float32:
		return fmt.Sprint(recover())
	case string:
		return x
	}
	return fmt.Sprint(v, n)
}

func EarlierCase(n int) string { return describe(code(n), n) }

func SharedCase(n int16) string { return describe(n, 0) }

func UsesTheInterface(n uint32) string { return describe(n, 0) }

func Breaks(n int32) string {
	return describe(n, 0) // want "goes on"
}

func GoesOn(n int64) string {
	return describe(n, 0) // want "goes on"
}

func Hides(n uint) string {
	return describe(n, 0) // want "hides the name"
}

func Recovers(f float32) string {
	return describe(f, 0) // want "calls recover"
}

func Order(s string) string {
	change := func() int { s += "!"; return 0 }
	return describe(s, change()) // want "order"
}
