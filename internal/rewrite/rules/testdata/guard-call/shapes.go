package fixture

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"strconv"
	"time"
	"unicode"
)

func Quoted(s string) string {
	return strconv.Quote(s) // want "needs no escape"
}

func Decimals(f float64, n int64) (all []string) {
	for _, f := range []float64{f, float64(n), 1e15 - 1, 1 - 1e15, 1e14, 1<<62 + 1<<10} {
		all = append(all, strconv.FormatFloat(f, 'f', -1, 64)) // want "whole number"
		all = append(all, strconv.FormatFloat(f, 'f', -1, 32), strconv.FormatFloat(f, 'g', -1, 64))
	}
	return all
}

func Equal(s string, n int, f float64) (all []bool) {
	values := []any{s, "a", n, f, nil, []int{n}, int64(n)}
	for _, a := range values {
		for _, b := range values {
			all = append(all, reflect.DeepEqual(a, b)) // want "strings and numbers"
		}
	}
	return all
}

var errDone = errors.New("done")

func errorList() []error {
	return []error{nil, io.EOF, fmt.Errorf("%w", errDone), &fs.PathError{}}
}

func Errors() (all []bool) {
	for _, err := range errorList() {
		var path *fs.PathError
		all = append(all, errors.Is(err, io.EOF))   // want "nil error"
		all = append(all, !errors.Is(err, errDone)) // want "nil error"
		all = append(all, errors.As(err, &path))    // want "nil error"
	}
	return all
}

func UnknownTarget(n int) bool {
	err, target := errorList()[n], io.EOF
	return errors.Is(err, target) // want "assumes that target is never nil"
}

func Marks(s string) (n int) {
	for _, r := range s + "\u0301\u4e16" {
		if unicode.In(r, unicode.Mn, unicode.Han) { // want "for ASCII"
			n++
		}
		if !unicode.Is(unicode.Cf, r) { // want "for ASCII"
			n += 10
		}
		if unicode.IsMark(r) { // want "for ASCII"
			n += 100
		}
	}
	return n
}

var stringerType = reflect.TypeOf((*fmt.Stringer)(nil)).Elem()

func Implementing(n int) (all []bool) {
	for _, x := range []any{n, time.Duration(n), io.EOF} {
		t, v := reflect.TypeOf(x), reflect.ValueOf(x)
		all = append(all, v.Type().Implements(stringerType))      // want "no methods"
		all = append(all, t.Implements(reflect.TypeFor[error]())) // want "no methods"
	}
	return all
}

func isStringer(t reflect.Type) bool {
	return t.Implements(stringerType) // want "assumes that t comes from package reflect"
}
