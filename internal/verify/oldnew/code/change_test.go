package code_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/codetest"
)

func names(decls []*code.Decl) string {
	var list []string
	for _, d := range decls {
		list = append(list, d.Name)
	}
	return strings.Join(list, " ")
}

func TestWhatCountsAsChanged(t *testing.T) {
	for _, test := range []struct{ name, want, source string }{
		{"comments, layout and parentheses do not", "", `
-func F(a, b int) int { return a*b + 1 }
+// F has a comment.
+func F(a, b int) int {
+	return (a * b) + 1 // and another
+}
`},
		{"the spelling of a literal does not", "", `
-func F() (int, string) { return 16, "\x61" }
+func F() (int, string) { return 0x10, "a" }
`},
		{"the name of an import does not", "", `
-import "strings"
+import text "strings"
-func F(s string) string { return strings.ToUpper(s) }
+func F(s string) string { return text.ToUpper(s) }
`},
		{"another package of the same name", "F", `
-import "math/rand"
+import "math/rand/v2"
func F() int { return rand.Int() }
`},
		{"an operator, a bound, a spread or a branch", "Operator Bound Spread Branch", `
-func Operator(a, b int) bool { return a < b }
+func Operator(a, b int) bool { return a <= b }
-func Bound(s string) string { return s[1:] }
+func Bound(s string) string { return s[:1] }
-func Spread(s []any) []any { return append(s, s) }
+func Spread(s []any) []any { return append(s, s...) }
-func Branch(s []int) { for range s { break } }
+func Branch(s []int) { for range s { continue } }
`},
		{"a callee, and not its caller", "helper", `
-func helper() int { return 1 }
+func helper() int { return 2 }
func F() int { return helper() }
`},
		{"a constant that moves with iota", "UsesB", `
const (
	a = iota
+	inserted
	b
)
func UsesA() int { return a }
func UsesB() int { return b }
`},
		{"a type that it names", "F", `
-type count int32
+type count int8
func F(n int) int { return int(count(n)) }
`},
		{"a variable, through what its initialiser uses", "size F", `
-func size() int { return 1 }
+func size() int { return 2 }
var table = make([]int, size())
func F() int { return len(table) }
`},
		{"a variable, through the init function that fills it", "init#p.go#0 F", `
var table, other [4]int
-func init() { table[0] = 1 }
+func init() { table[0] = 2 }
func F() int { return table[0] }
`},
		{"a callee in a package that the report leaves out", "F", `
import "example.com/q"
func F() int { return q.Outer() }
func G() int { return q.Other() }
-- example.com/q/q.go --
package q
func Outer() int { return inner() }
func Other() int { return 0 }
-func inner() int { return 1 }
+func inner() int { return 2 }
`},
		{"a dependency does not", "", `
import "other.org/q"
func F() int { return q.G() }
-- other.org/q/q.go --
package q
-func G() int { return 1 }
+func G() int { return 2 }
`},
	} {
		t.Run(test.name, func(t *testing.T) {
			reported := func(path string) bool { return path == codetest.Path }
			if got := names(codetest.Pair(t, test.source).Changed(codetest.Path, reported)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestASignatureIsTheSameWhateverItsParametersAreCalled(t *testing.T) {
	pair := codetest.Pair(t, `
-func Renamed(a interface{}) (n int) { return }
+func Renamed(b any) int { return 0 }
-func Variadic(a []int) {}
+func Variadic(a ...int) {}
-func Moved(a, b int) { }
+func Moved(a int) int { return a }
+func Added() {}
`)
	for name, want := range map[string]bool{"Renamed": true, "Variadic": false, "Moved": false, "Added": false} {
		if got := pair.SameType(codetest.Key(name)); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}

func TestCallersAreFoundThroughInterfacesAndVariables(t *testing.T) {
	pair := codetest.Pair(t, `
type T struct{}
func (T) step() {}
func Direct() { T{}.step() }
func Dynamic(s interface{ step() }) { s.step() }
func Distant() { Direct() }
func build() []int { return nil }
var table = build()
func Lookup() int { return table[0] }
`)
	for name, want := range map[string]string{"T.step": "Direct Dynamic", "build": "Lookup", "Distant": ""} {
		if got := names(pair.Callers(pair.New.Decl(codetest.Key(name)))); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAParameterIsFixedOnlyIfEveryUseOfItsFunctionPassesAConstant(t *testing.T) {
	pair := codetest.Pair(t, `
func pad(s string, width int) {}
func escapes(s string, width int) {}
func constants(s string, width int) {}
func Exported(s string, width int) {}
var _ = escapes
func F(s string) {
-	pad(s, 8)
+	pad(s, 16)
	escapes(s, 1)
	constants("a", 1)
	Exported(s, 1)
}
`)
	for name, want := range map[string]string{"pad": "[[] [8 16]]", "escapes": "[]", "constants": "[]", "Exported": "[]"} {
		if got := fmt.Sprint(pair.FixedArguments(codetest.Key(name))); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestFieldsThatOnlyTheirTypeReadsAreHidden(t *testing.T) {
	pair := codetest.Pair(t, `
type T struct {
	Exported, cache, viaGetter, outside int
+	added int
}
+type fresh struct{}
func (t *T) Sum() int { return t.Exported + t.cache + t.outside }
func (t *T) Get() int { return t.viaGetter }
func Peek(t *T) int { return t.outside }
`)
	got := strings.ReplaceAll(strings.Join(pair.Hidden(codetest.Path), " "), codetest.Path+".", "")
	if want := "T.added T.cache fresh"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAWrittenVariableIsWatchedOnlyIfUnchangedCodeReadsIt(t *testing.T) {
	pair := codetest.Pair(t, `
var count, scratch, unrelated int
var Limit = 10
func F() { count++; scratch = Limit }
func Count() int { return count }
func Other() { unrelated++ }
`)
	keys := []code.Key{codetest.Key("F")}
	state := pair.State(pair.New.Decl(keys[0]), [2]*code.Reach{pair.Old.Reach().With(keys), pair.New.Reach().With(keys)})
	got := [3]string{names(state.Watched), names(state.Settings), names(state.Peers)}
	if want := [3]string{"count", "Limit", "Count"}; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInstrumentedCodeCompilesKeepsItsLinesAndMarksTheEdit(t *testing.T) {
	pair := codetest.Pair(t, `
func F(s string, c chan int) (n int) {
	n++
	switch {
	case s == "a"+s:
-		n += 2
+		n += 3
	}
	select {
	case <-c:
		return 0
	}
}
`)
	for _, v := range pair.Versions() {
		fn := v.Decl(codetest.Key("F"))
		files, sites := pair.Instrument(v, []*code.Decl{fn})
		if err := codetest.Compile(v, files); err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(string(files[fn.Position().Filename]), "\n")
		var changed []int
		for i, site := range sites {
			if !strings.Contains(lines[site.Line-1], fmt.Sprintf(".Hit(%d)", i)) {
				t.Errorf("line %d does not count site %d: %s", site.Line, i, lines[site.Line-1])
			}
			if site.Changed {
				changed = append(changed, site.Line)
			}
		}
		if len(sites) != 5 || fmt.Sprint(changed) != "[6]" {
			t.Errorf("got %d sites with changes at %v, want 5 with one at line 6", len(sites), changed)
		}
		if want := `whetprobe.Left(s) == whetprobe.Right("a"+s)`; !strings.Contains(lines[4], want) {
			t.Errorf("got %s, want %s", lines[4], want)
		}
	}
}
