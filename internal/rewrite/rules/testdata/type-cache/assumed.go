package fixture

import "reflect"

type counter struct{ next func() int }

func countersOf(t reflect.Type) []counter { // want "assumes that no caller of countersOf"
	n := len(t.Field(0).Name)
	return []counter{{func() int { n++; return n }}}
}

func nextCount(v any) int { return countersOf(reflect.TypeOf(v))[0].next() }

func widthsOf(t reflect.Type) map[*int]bool { // want "assumes that no caller of widthsOf"
	n := len(t.Field(0).Name)
	return map[*int]bool{&n: true}
}

func widen(v any) {
	for width := range widthsOf(reflect.TypeOf(v)) {
		*width++
	}
}
