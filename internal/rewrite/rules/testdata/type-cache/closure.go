package fixture

import "reflect"

// A closure may have state, which callers would share.
func firstName(t reflect.Type) func() string { // want "assumes that no caller of firstName changes its result"
	name := t.Field(0).Name
	return func() string { return name }
}

func FirstName() string { return firstName(reflect.TypeOf(inner{}))() }
