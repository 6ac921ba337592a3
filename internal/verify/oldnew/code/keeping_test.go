package code_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/codetest"
)

func TestOnlyWhatMayOutliveACallIsAKeeping(t *testing.T) {
	const declarations = `import ("sync"; "time")
var (cache map[string]int; small map[byte]int; shared sync.Map; _ time.Time)
type T struct{ list []int; n int; next *T; timer *time.Timer }
`
	acts := map[code.Act]string{code.Stores: "stores", code.Adds: "adds", code.Releases: "releases", code.Starts: "starts", code.Schedules: "schedules"}
	for body, want := range map[string]string{
		`m := map[string]int{}; m[s] = len(s); var l []int; l = append(l, 1); t.n++; _ = l`: "",
		`cache[s] = 1`:       "adds cache open",
		`small[s[0]] = 1`:    "adds small",
		`m := cache; m[s]++`: "adds open",
		`m := map[string]int{}; m = cache; m[s] = 1`:  "adds open",
		`m := map[int]int{}; _ = func() { m[1] = 1 }`: "adds",
		`shared.Store(s, 1)`:                          "adds shared open",
		`t.list = append(t.list, 1)`:                  "adds list",
		`t.next = &T{next: t.next}`:                   "stores next",
		`delete(cache, s)`:                            "releases cache",
		`t.timer.Stop()`:                              "releases timer",
		`go println()`:                                "starts",
		`time.AfterFunc(1, nil)`:                      "schedules",
	} {
		var got []string
		for _, k := range codetest.Pair(t, fmt.Sprintf("%sfunc F(t *T, s string) { %s }", declarations, body)).New.Decl(codetest.Key("F")).Keepings() {
			got = append(got, acts[k.Act])
			if k.Holder != nil {
				got = append(got, k.Holder.Name())
			}
			if k.OpenKey {
				got = append(got, "open")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}
