package fixture

import "reflect"

var (
	first  = note(early(reflect.TypeOf(struct{ A int }{})))
	second = note("second")
)
