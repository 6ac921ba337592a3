package fixture

var Exported = 1000

func Public() any {
	return Exported // want "may assign"
}

var tested = 1000

func Tested() any {
	return tested // want "may assign"
}

var level = 1000

func Assigned(n int) any {
	level = n
	return level
}

var third = 0.1

func Folded() []any {
	return []any{third, third * 3} // want "constant expression"
}

var wordSize = 32 << (^uint(0) >> 63)

func ByBuild() any {
	return wordSize // want "between builds"
}
