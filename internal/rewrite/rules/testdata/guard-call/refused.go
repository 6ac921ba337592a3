package fixture

import (
	"errors"
	"io"
	"io/fs"
	"reflect"
	"unicode"
)

var errCleared = errors.New("cleared")

func TargetCleared(n int) bool {
	errCleared = nil
	err := errorList()[n]
	return errors.Is(err, errCleared) // want "may be changed"
}

func TypedNil() bool {
	var err, target *fs.PathError
	return errors.Is(err, target)
}

func TestedAlready(n int) bool {
	if err := errorList()[n]; err != nil {
		return errors.Is(err, io.EOF)
	}
	return false
}

func TableWithASCII(r rune) bool { return unicode.In(r, unicode.Han, unicode.Latin) }

type sealed interface{ seal() }

type box int

func (box) seal() {}

func UnexportedMethod() (bool, bool) {
	t := reflect.TypeOf(box(0))
	return t.Implements(reflect.TypeFor[sealed]()), t.Implements(reflect.TypeFor[any]())
}
