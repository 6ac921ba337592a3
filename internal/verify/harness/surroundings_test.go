package harness

import "testing"

func TestOnlyNewCluesCount(t *testing.T) {
	base := side{code: `
func F() int { /*here*/ return 1 }
func G() string { return os.Getenv("OLD") }
func inTest() bool { return strings.HasSuffix(os.Args[0], ".test") }
func quiet() { deeper() }
func deeper() { log.SetOutput(nil) }
func fail() error { runtime.Caller(1); return nil }
var probing bool
func probe() { probing = flag.Lookup("test.v") != nil }
`}
	for statement, want := range map[string]string{
		`if testing.Testing() { return 0 };`:                "reject: F now asks testing.Testing",
		`if flag.Lookup("test."+"bench") != nil {};`:        `reject: flag.Lookup("test.bench")`,
		`if inTest() { return 0 };`:                         "reject: uses inTest, which reads os.Args",
		`if probing { return 0 };`:                          "reject: uses probing",
		`if os.Getenv("FAST") != "" { return 0 };`:          `doubt: os.Getenv("FAST")`,
		`runtime.Callers(0, nil);`:                          "doubt: the call stack",
		`dbg.SetGCPercent(-1);`:                             "doubt: debug.SetGCPercent(-1)",
		`set := dbg.SetMemoryLimit; set(1);`:                "doubt: debug.SetMemoryLimit",
		`runtime.GOMAXPROCS(1);`:                            "doubt: GOMAXPROCS(1)",
		`runtime.MemProfileRate = 0;`:                       "doubt: MemProfileRate",
		`log.Default().SetFlags(0);`:                        "doubt: SetFlags",
		`http.DefaultClient.Timeout = 0;`:                   "doubt: sets http.DefaultClient.Timeout",
		`_ = make([]int64, 1<<20);`:                         "doubt: ballast",
		`if io.Writer(nil) == io.Discard {};`:               "doubt: io.Discard",
		`quiet();`:                                          "doubt: uses quiet, which calls log.SetOutput",
		`_ = runtime.GOMAXPROCS(0);`:                        "",
		`_ = make([]byte, 0x110000);`:                       "",
		`runtime.SetFinalizer(nil, nil);`:                   "",
		`reflect.ValueOf(0).SetInt(1);`:                     "",
		`_ = fail();`:                                       "",
		`var testing struct{ Short int }; testing.Short++;`: "",
	} {
		t.Run(statement, func(t *testing.T) {
			expect(t, changeOf(base, base.with(t, "/*here*/", statement)).newClues(false), want)
		})
	}
	hoisted := base.with(t, `func G() string { return os.Getenv("OLD") }`, `var old = os.Getenv("OLD"); func G() string { return old }`)
	expect(t, changeOf(base, hoisted).newClues(false), "")
	dotted := side{code: `package p; import . "testing"; func F() bool { return Testing() }`}
	expect(t, changeOf(side{}, dotted).newClues(false), "reject: testing.Testing")
}

func TestSettingsOfTheBuildAreDoubted(t *testing.T) {
	for _, c := range []struct{ path, old, now, want string }{
		{"go.mod", "module m\ngo 1.9\n", "module m\ngo 1.20\nrequire a.b/c v1.0.0\n", ""},
		{"go.mod", "module m\ngo 1.24\n", "module m\ngo 1.24.3\n", ""},
		{"go.mod", "module m\ngo 1.21\n", "module m\ngo 1.22\n", "doubt: the go line"},
		{"go.mod", "module m\n", "module m\ngodebug (\n\tpanicnil=1\n)\n", "doubt: a godebug line"},
		{"go.work", "go 1.24\nuse .\n", "go 1.24\ntoolchain go1.26.1\nuse .\n", "doubt: a toolchain line"},
		{"a_test.go", "package p", "//go:build !race\n\npackage p", "doubt: keep tests from it"},
		{"cmd/default.pgo", "", "x", "doubt: steers the compiler"},
		{"a.go", "", "//go:build linux && !race\n\npackage p", "doubt: race detector"},
		{"a.go", "package p", "//go:debug gcstoptheworld=0\npackage p", "doubt: //go:debug"},
		{"a.go", "//go:debug x=1\npackage p", "//go:build linux\n\n//go:debug x=1\npackage p", ""},
	} {
		expect(t, newSettings(c.path, []byte(c.old), []byte(c.now)), c.want)
	}
}
