package fixture

import "errors"

var errTest = errors.New("a test imports a name that a table has")
