package fixture

import (
	"fmt"
	"runtime"
)

type value struct {
	number int
	text   string
}

func wrap(v any, times int) value {
	switch x := v.(type) {
	case error:
		return value{text: x.Error()}
	case int:
		// Scale it first.
		x *= times
		return value{number: x}
	case string:
		return fromText(x, times)
	}
	return value{text: fmt.Sprint(v)}
}

func fromText(s string, times int) value { return value{times, s} }

func Number(n int) value {
	return wrap(n, 2) // want "call wrapFromInt"
}

func NumberAgain(n int) value {
	return wrap(n+1, 3) // want "call wrapFromInt"
}

func Text(s string) value {
	return wrap(s, 1) // want "call fromText"
}

type sink struct{ seen []string }

func (s *sink) put(v any) {
	switch v.(type) {
	case float64:
		s.seen = append(s.seen, "float")
		return
	}
	s.seen = append(s.seen, fmt.Sprint(v))
}

func Method(f float64) []string {
	var s sink
	s.put(f) // want "call putFromFloat64"
	s.put("constant")
	return s.seen
}

func traced(v any) bool {
	switch v := v.(type) {
	case int:
		_, _, _, ok := runtime.Caller(0)
		return ok && v > 0
	default:
		return fmt.Sprint(v) == ""
	}
}

func Traced(n int) bool {
	return traced(n) // want "assumes that nothing that traced calls minds"
}

func stop(code int, stopped *bool) { *stopped = recover() != nil && code > 0 }

func finish(v any, stopped *bool) {
	switch v := v.(type) {
	case int:
		stop(v, stopped)
	default:
		*stopped = fmt.Sprint(v) == ""
	}
}

func Deferred(n int) (stopped bool) {
	defer finish(n, &stopped) // want "call finishFromInt"
	if n%2 == 0 {
		panic("not recovered")
	}
	return true
}

func (s *sink) addText(text string) { s.seen = append(s.seen, text) }

func (s *sink) add(v any) {
	switch v := v.(type) {
	case string:
		s.addText(v)
		return
	}
	s.seen = append(s.seen, fmt.Sprint(v))
}

func AfterABareReturn(text string) []string {
	var s sink
	s.add(text) // want "call addText"
	return s.seen
}
