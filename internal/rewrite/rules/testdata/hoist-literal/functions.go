package fixture

import "strings"

func Convert(name, s string) string {
	converters := map[string]func(string) string{ // want "once, as converters"
		"a": strings.ToUpper,
		"b": strings.TrimSpace,
	}
	if convert, ok := converters[name]; ok {
		return convert(s)
	}
	return s
}

// At package level this table would refer to itself.
func Shorten(s string) string {
	steps := map[bool]func(string) string{true: Shorten, false: strings.ToUpper}
	return steps[len(s) > 8](s[:len(s)/2])
}
