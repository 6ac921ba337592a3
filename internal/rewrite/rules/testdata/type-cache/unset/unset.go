package fixture

import (
	"fmt"
	"reflect"
)

func prefixed(t reflect.Type) string { return prefix + t.Field(0).Name } // want "before the package's variables"

type namer interface{ name() string }

type first struct{ A int }

func (first) name() string { return prefixed(reflect.TypeOf(first{})) }

var (
	early  = namer(first{}).name()
	prefix = fmt.Sprint("a")
)

func Names() (string, string) { return early, first{}.name() }
