package fixture

import (
	"errors"
	"fmt"
	"strconv"
)

type number struct{ digits *string }

func (n number) String() string { return *n.digits }

type sum struct{ left, right fmt.Stringer }

func (s sum) String() string {
	return fmt.Sprintf("(%s + %4v)", s.left, s.right) // want "assumes that s.left.String(), s.right.String()"
}

func Tree(n int) string {
	digits := strconv.Itoa(n)
	return sum{sum{number{&digits}, number{&digits}}, number{&digits}}.String()
}

func Message(s string, line int) string {
	err := errors.New(s)
	return fmt.Sprintf("%d: %v", line, err) // want "assumes that err.Error()"
}

func Copy(s string) string {
	return fmt.Sprint(number{&s}) // want "assumes that"
}
