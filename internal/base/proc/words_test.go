package proc

import (
	"slices"
	"testing"
)

func TestWordsAreSplitAsAShellWould(t *testing.T) {
	for line, want := range map[string][]string{
		`  ./app  -n 1 `:          {"./app", "-n", "1"},
		`a '' "b c"d 'e "*" \n'`:  {"a", "", "b cd", `e "*" \n`},
		`a\ b "\"\d" \* x~ .a[0]`: {"a b", `"\d`, "*", "x~", ".a[0]"},
		`C:\data\in.json`:         {`C:\data\in.json`},
	} {
		if got, err := Words(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
	for _, line := range []string{"a <in", "a|b", "a > out", "a *.go", "a $HOME", "a ~/x", "a; b", `a "b`} {
		if got, err := Words(line); err == nil {
			t.Errorf("%s: got %q, and no error", line, got)
		}
	}
}
