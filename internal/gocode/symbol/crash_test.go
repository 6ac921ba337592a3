package symbol

import (
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

const panicked = `panic: a
	b [recovered, repanicked]

goroutine 7 [running]:
panic({0x5521e0?, 0x595cf0?})
	runtime/panic.go:860 +0x13a
example.com/p.(*B[...]).Go.func1(...)
	C:/My Code (old)/p.go:8
created by example.com/p.(*B[...]).Go in goroutine 1
	C:/My Code (old)/p.go:9 +0x4c5
`

const overflowed = `fatal error: stack overflow

runtime stack:
runtime.newstack()
	runtime/stack.go:1207 +0x5fd fp=0x1d8b9b787fc8 sp=0x1d8b9b787e98 pc=0x468f3d

goroutine 7 gp=0x1d8b9b731860 m=2 mp=0x1d8b9b76c808 [running]:
p.r(0x2aaaa52?)
	p/p.go:9 +0x2b fp=0x1d8bbb860398 sp=0x1d8bbb860390 pc=0x52e94b
...22369521 frames elided...
`

const twoWaiting = `

goroutine 1 [chan receive, 2 minutes]:
main.main()
	_testmain.go:54 +0x9b

goroutine 19 [sync.Mutex.Lock labels:{"a": "b, [c]"}]:
p.F()
	p/p.go:3 +0x25
`

func TestParseCrashReadsEachKindOfReport(t *testing.T) {
	const deadlock, quit = "fatal error: all goroutines are asleep - deadlock!", "SIGQUIT: quit\nPC=0x408fee m=0"
	const abandoned = "fatal error: no goroutines (main called runtime.Goexit) - deadlock!"
	const message, quoted = "panic: a\n\tb [recovered, repanicked]", "    p_test.go:3: panic: no\n"
	panicking := []Goroutine{{"running", []Frame{
		{"runtime.gopanic", "runtime/panic.go", 860},
		{"example.com/p.(*B[...]).Go.func1", "C:/My Code (old)/p.go", 8},
	}, Frame{"example.com/p.(*B[...]).Go", "C:/My Code (old)/p.go", 9}}}
	recursing := []Goroutine{{"running", []Frame{{"p.r", "p/p.go", 9}}, Frame{}}}
	waiting := []Goroutine{
		{"chan receive", []Frame{{"main.main", "_testmain.go", 54}}, Frame{}},
		{"sync.Mutex.Lock", []Frame{{"p.F", "p/p.go", 3}}, Frame{}},
	}
	for _, c := range []struct {
		name, output string
		want         Crash
	}{
		{"a panic", "said\n" + panicked, Crash{Panic, "said\n", message, panicking}},
		{"a fault in the runtime", overflowed, Crash{Panic, "", "fatal error: stack overflow", recursing}},
		{"a deadlock", deadlock + twoWaiting, Crash{Deadlock, "", deadlock, waiting}},
		{"a deadlock after an open line", "open" + deadlock + twoWaiting, Crash{Deadlock, "open", deadlock, waiting}},
		{"no goroutine left", abandoned, Crash{Deadlock, "", abandoned, nil}},
		{"a signal after an open line", "open" + quit + twoWaiting, Crash{Quit, "open", quit, waiting}},
		{"a report after a logged one", overflowed + panicked, Crash{Panic, overflowed, message, panicking}},
		{"a quoted heading", quoted, Crash{Before: quoted}},
		{"stacks alone", twoWaiting, Crash{Before: twoWaiting}},
		{"nothing", "", Crash{}},
	} {
		if got := ParseCrash(c.output); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", c.name, got, c.want)
		}
	}
}

func TestTheStackThatThisRuntimePrintsIsUnderstood(t *testing.T) {
	defer func() {
		_ = recover()
		stack := string(debug.Stack())
		goroutines := ParseCrash("panic: oops\n\n" + stack).Goroutines
		if !IsDump(stack) || len(goroutines) != 1 {
			t.Fatalf("%d goroutines in\n%s", len(goroutines), stack)
		}
		g := goroutines[0]
		isHere := func(f Frame) bool {
			return Parse(f.Function).Local == t.Name() && strings.HasSuffix(f.File, "/crash_test.go")
		}
		if g.State != "running" || !g.IsPanicking() || !g.Calls("testing.tRunner") || !slices.ContainsFunc(g.Stack, isHere) {
			t.Errorf("read %+v from\n%s", g, stack)
		}
	}()
	panic("oops")
}

func TestParseFramesPassesOverOtherText(t *testing.T) {
	got := ParseFrames("m.At({0x0?, 0x1})\r\n\t/m/m.go:3\r\nsaid (so)\n    m_test.go:4: said (so)\nf()\n/m/m.go:5\n")
	if want := []Frame{{"m.At", "/m/m.go", 3}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOnlyAGoroutinesHeaderStartsADump(t *testing.T) {
	for text, want := range map[string]bool{
		"goroutine 1 [running]:\nmain.main()": true,
		"goroutine 1 gp=0x1 m=nil [sel":       true,
		"goroutine profile: total 3 [a]":      false,
		"goroutine 1 is done\n[a]":            false,
	} {
		if IsDump(text) != want {
			t.Errorf("IsDump(%q) = %v", text, !want)
		}
	}
}

func TestOnlyAHeadingStartsACrash(t *testing.T) {
	for line, want := range map[string]bool{
		"panic: oops\n": true, "fatal error: stack overflow": true, "working...SIGQUIT: quit": true,
		"    p_test.go:3: panic: only logged": false, "\tpanic: a second, within the first": false, "": false,
	} {
		if StartsCrash(line) != want {
			t.Errorf("StartsCrash(%q) = %v", line, !want)
		}
	}
}

func FuzzParseCrash(f *testing.F) {
	for _, output := range []string{panicked, overflowed, "aSIGQUIT: quit" + twoWaiting, panicked[:60]} {
		f.Add(output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		crash := ParseCrash(output)
		if !strings.HasPrefix(output, crash.Before+crash.Message) || (crash.Cause == NoCrash) != (crash.Before == output) {
			t.Errorf("%q is read as %+v", output, crash)
		}
		for _, g := range crash.Goroutines {
			for _, frame := range g.Stack {
				if frame.Line < 1 || frame.Function == "" || !strings.Contains(output, frame.File) {
					t.Errorf("frame %+v is not in %q", frame, output)
				}
			}
		}
		// Whatever comes first, a whole report after it is read the same.
		want := ParseCrash(panicked)
		want.Before = output + "\n"
		if got := ParseCrash(want.Before + panicked); !reflect.DeepEqual(got, want) {
			t.Errorf("%q hides the report after it", output)
		}
	})
}
