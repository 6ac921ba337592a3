package fixture

import (
	"fmt"
	"os"
	"reflect"
)

var (
	tagName = "db"
	calls   int
)

func setTagName(name string) { tagName = name }

func tagged(t reflect.Type) string { return t.Field(0).Tag.Get(tagName) } // want "more than the type"

func count() { calls++ }

func counted(t reflect.Type) string { // want "more than the type"
	count()
	return t.Field(0).Name
}

func fromOutside(t reflect.Type) string { return os.Getenv(t.Field(0).Name) } // want "more than the type"

func zeroed(t reflect.Type) string { // want "more than the type"
	return fmt.Sprint(reflect.Zero(t.Field(0).Type))
}

type noisy string

func (noisy) String() string { return tagName }

func printed(t reflect.Type) string { return fmt.Sprint(noisy(t.Field(0).Name)) } // want "more than the type"

func tooQuick(t reflect.Type) bool { return t.Kind() == reflect.Pointer }

type namer interface{ name() string }

type first struct{}

var (
	early  = namer(first{}).name()
	prefix = fmt.Sprint("a")
)

func (first) name() string { return prefixed(reflect.TypeOf(inner{})) }

func prefixed(t reflect.Type) string { return prefix + t.Field(0).Name } // want "before the package's variables"

type info struct{ name string }

func infoOf(t reflect.Type) (info info) { // want "hides the type"
	info.name = t.Field(0).Name
	return info
}
