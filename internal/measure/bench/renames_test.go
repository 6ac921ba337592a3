package bench

import (
	"maps"
	"testing"
)

func TestOnlyANameThatReplacesAnotherIsARename(t *testing.T) {
	for _, c := range []struct {
		name                                 string
		oldCode, newCode, oldTests, newTests string
		want                                 map[string]string
	}{
		{"a function", "func A()", "func B()", "A(1)", "B(1)", map[string]string{"B": "A"}},
		{"two, in order", "func A(); func C()", "func B(); func D()", "A()\nC()", "B()\nD()", map[string]string{"B": "A", "D": "C"}},
		{"the old one stays", "func A()", "func A(); func B()", "A(1)", "B(1)", nil},
		{"other arguments", "func A()", "func B()", "A(1)", "B(1, 2)", nil},
		{"split in two", "func A()", "func B(); func C()", "A(1)\nA(2)", "B(1)\nC(2)", nil},
		{"the tests had the name", "func A()", "func B()", "A(1)\nB := 1", "B(1)", nil},
	} {
		code := [2][][]byte{{[]byte("package p;" + c.oldCode)}, {[]byte("package p;" + c.newCode)}}
		if got := findRenames(code, [2][][]byte{{[]byte(c.oldTests)}, {[]byte(c.newTests)}}); !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
