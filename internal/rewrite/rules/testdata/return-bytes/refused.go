package fixture

func asValue(b []byte) string {
	return string(b) // want "other than by a call"
}

func Value(b []byte) bool {
	f := asValue
	return asValue(b) == f(b)
}

type named interface{ name() string }

func (l *lexer) name() string {
	return string(l.in) // want "an interface may need"
}

func Interface(b []byte) bool {
	l := &lexer{in: b}
	_, ok := any(l).(named)
	return ok && l.name() == "a"
}

func inTests(b []byte) string {
	return string(b) // want "the tests or another build"
}

func Tested(b []byte) bool { return inTests(b) == "a" }

func copied(b []byte) string {
	return string(b) // want "order"
}

func Overwritten(b []byte) (bool, string, int) {
	isA := copied(b) == "a"
	return isA, copied(b), copy(b, "b")
}

func alwaysKept(b []byte) string { return string(b) }

func Kept(b []byte) string { return alwaysKept(b) }

func built(c byte) string {
	b := make([]byte, 0, 8)
	return string(append(b, c))
}

func Built(c byte) bool { return built(c) == "a" }
