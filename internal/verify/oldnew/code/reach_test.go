package code_test

import (
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/codetest"
)

func reachOf(v *code.Version, name string) *code.Reach {
	return v.Reach().With([]code.Key{codetest.Key(name)})
}

// These sources are only analysed. None of them is run.
func TestEachWayToTheSystemIsAHazard(t *testing.T) {
	v := codetest.Pair(t, `
import ("fmt"; "os"; "reflect"; "strings"; "unsafe"; "other.org/q")

func Pure(s string) string { return fmt.Sprint(strings.Fields(s), os.Getenv(s), os.ErrNotExist) }
func Direct(s string) { os.Remove(s) }
func Callee(s string) { Direct(s) }
func Closure(s string) func() { return func() { os.Remove(s) } }
func Value() any { return os.Remove }
func Dependency() { q.Clean() }
func Exception() { fmt.Scanln() }

var hook func(string) error
func init() { hook = os.Remove }
func Hook() { hook("") }

var file *os.File
func Open() { file, _ = os.Create("") }
func Log() { file.WriteString("") }

type remover struct{}
func (remover) Run() { os.Remove("") }
func Dynamic() { var r interface{ Run() } = remover{}; r.Run() }
func Uncalled() any { return remover{} }
func Reflected() { reflect.ValueOf(remover{}).Method(0) }

type noisy struct{}
func (noisy) String() string { os.Remove(""); return "" }
func Printed() string { return fmt.Sprint(noisy{}) }

func assembly()
func Assembly() { assembly() }
func Forged(p unsafe.Pointer) { (*(*func())(p))() }
-- other.org/q/q.go --
package q
import "os"
func Clean() { os.RemoveAll("") }
`).New
	for name, want := range map[string]string{
		"Pure":       "",
		"Uncalled":   "",
		"Direct":     "os.Remove",
		"Callee":     "os.Remove",
		"Closure":    "os.Remove",
		"Value":      "os.Remove",
		"Hook":       "os.Remove",
		"Dynamic":    "os.Remove",
		"Reflected":  "os.Remove",
		"Printed":    "os.Remove",
		"Dependency": "os.RemoveAll",
		"Exception":  "fmt.Scanln",
		"Log":        "os.Create",
		"Assembly":   "assembly or linked code (p.assembly)",
		"Forged":     "a function or interface made from an unsafe.Pointer",
	} {
		if got := reachOf(v, name).Hazard; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAReachGrowsWithoutChangingTheOneThatItCameFrom(t *testing.T) {
	v := codetest.Pair(t, `
type T struct{}
func (T) A() { helper() }
func (T) B() {}
func helper() { F() }
func F() any { return T{} }
`).New
	narrow := reachOf(v, "F")
	wide := narrow.With(nil, "A")
	if got, want := names(wide.Decls()), "F T T.A helper"; got != want {
		t.Errorf("with calls of A: got %q, want %q", got, want)
	}
	if got, want := names(narrow.Decls()), "F T"; got != want {
		t.Errorf("without: got %q, want %q", got, want)
	}
}

func TestTraitsComeFromAllThatIsReached(t *testing.T) {
	v := codetest.Pair(t, `
import ("fmt"; "math/rand"; "time")
func None(t time.Time) string { return fmt.Sprint(t) }
func Now() time.Time { return time.Now() }
func Sleep() { time.Sleep(time.Duration(rand.Int())) }
func Spawn() { go func() { fmt.Println(Now()) }() }
`).New
	for name, want := range map[string]code.Traits{
		"None":  0,
		"Now":   code.Clock,
		"Sleep": code.Waits | code.Random | code.Chance,
		"Spawn": code.Concurrent | code.Prints | code.Clock,
	} {
		if got := reachOf(v, name).Traits; got != want {
			t.Errorf("%s: got %b, want %b", name, got, want)
		}
	}
}

func TestInitialisersAreJudgedByDirectCallsOrByAllThatTheyMention(t *testing.T) {
	for _, test := range []struct{ name, source, direct, strict string }{
		{"reading", `import "os"; var text, _ = os.ReadFile("")`, "", ""},
		{"a stored closure", `import "os"; var clean = func() { os.Remove("") }`, "", ""},
		{"a helper", `import "os"; func init() { clean() }; func clean() { os.Remove("") }`, "os.Remove (in example.com/p)", "os.Remove"},
		{"a called variable", `import "os"; var clean = os.Remove; var _ = clean("")`, "os.Remove (in example.com/p)", "os.Remove"},
		{"a hidden call", `import "os"; func init() { f := os.Remove; f("") }`, "", "os.Remove"},
		{"a dependency", `import _ "other.org/q"
-- other.org/q/q.go --
package q
import "os"
func init() { os.Mkdir("", 0) }
`, "os.Mkdir (in other.org/q)", "os.Mkdir"},
	} {
		t.Run(test.name, func(t *testing.T) {
			v := codetest.Pair(t, test.source).New
			if got := v.InitHazard(codetest.Path); got != test.direct {
				t.Errorf("by direct calls: got %q, want %q", got, test.direct)
			}
			if got := v.InitReach(codetest.Path).Hazard; got != test.strict {
				t.Errorf("by mentions: got %q, want %q", got, test.strict)
			}
		})
	}
}

func TestOnlyAFunctionOfPlainDataAndNoStateIsSelfContained(t *testing.T) {
	v := codetest.Pair(t, `
import "errors"
var errEmpty, buffer = errors.New(""), []byte{}
type T struct{}
func Plain(s []string) (map[string]int, error) { return nil, errEmpty }
func Global() int { return len(buffer) }
func Pointer(*T) {}
func Closure() func() { return nil }
func Spawn() { go Closure() }
func (T) Method() {}
`).New
	for _, name := range []string{"Plain", "Global", "Pointer", "Closure", "Spawn", "T.Method"} {
		if got := reachOf(v, name).IsSelfContained(v.Decl(codetest.Key(name))); got != (name == "Plain") {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAFunctionMayBeGuardedByADistantCallersLock(t *testing.T) {
	pair := codetest.Pair(t, `
import "sync"
var mu sync.Mutex
func Locked() { mu.Lock(); middle() }
func middle() { guarded() }
func guarded() {}
func Unlocked() { bare() }
func bare() {}
func init() { early() }
func early() {}
`)
	for name, want := range map[string]bool{"guarded": true, "early": true, "bare": false, "Locked": false} {
		if got := pair.MayBeGuarded(pair.New.Decl(codetest.Key(name))); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}
