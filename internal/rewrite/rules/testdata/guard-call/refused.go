package fixture

import (
	"reflect"
	"strconv"
)

func ConstantText() string { return strconv.Quote("a") }

func NotInterfaces(a, b []int) bool { return reflect.DeepEqual(a, b) }
