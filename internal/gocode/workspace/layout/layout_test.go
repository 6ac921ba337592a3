package layout

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// addresses lays functions out as the linker does.
func addresses(funcs []Func, padding Sizes, align int) map[string]int {
	at, next := map[string]int{}, 0
	for _, f := range funcs {
		at[f.Name] = next
		next += extent([]Func{{Size: max(f.Size, padding[f.Name])}}, align)
	}
	return at
}

func TestCommonFunctionsComeLevel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		funcs := [2][]Func{{{"first", 64}}, {{"first", 64}}}
		for i := range rapid.IntRange(0, 30).Draw(t, "functions") {
			for side := range funcs {
				if size := rapid.IntRange(0, 9).Draw(t, "size"); size > 0 {
					funcs[side] = append(funcs[side], Func{fmt.Sprint(i), 64 * size})
				}
			}
		}
		align := 64 << rapid.IntRange(0, 3).Draw(t, "layout")
		padding := Match(funcs, align)
		first, second := addresses(funcs[0], padding[0], align), addresses(funcs[1], padding[1], align)
		for name, at := range first {
			if other, common := second[name]; common && other != at {
				t.Fatalf("%s is at %d and at %d", name, at, other)
			}
		}
	})
}

func TestMovedAndRepeatedFunctionsAreNoAnchors(t *testing.T) {
	named := func(names ...string) (funcs []Func) {
		for _, name := range names {
			funcs = append(funcs, Func{name, 64})
		}
		return funcs
	}
	got := anchors([2][]Func{named("a", "moved", "b", "twice", "twice", "c", "d"), named("a", "b", "twice", "c", "d", "moved")})
	if want := [][2]int{{0, 0}, {2, 1}, {5, 3}, {6, 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheLinkerHonoursThePadding(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a stripped PE file has no section for its function table")
	}
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	link := func(work, flags string) []Func {
		cmd := exec.CommandContext(t.Context(), "go", "test", "-c", "-work", "-o=p.test", "-ldflags=-s -w "+flags)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOTMPDIR="+work)
		out, err := cmd.CombinedOutput()
		if err == nil {
			out, err = exec.CommandContext(t.Context(), filepath.Join(dir, "p.test")).CombinedOutput()
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		funcs, err := Funcs(filepath.Join(dir, "p.test"))
		if err != nil {
			t.Fatal(err)
		}
		return funcs
	}
	write("go.mod", "module p\n\ngo 1.25\n")
	// The second version also pulls more of the standard library into the binary.
	versions := [2]string{`strings.Repeat("a", 2)`, `strings.ToTitle(strings.Repeat("A", 2)[:strings.LastIndexAny("abc", "c")])[:0] + "aa"`}
	use := func(side int) {
		write("p_test.go", "package p\nimport (\"strings\"; \"testing\")\nfunc TestA(t *testing.T) { if "+versions[side]+" != \"aa\" { t.Fail() } }\nfunc TestB(*testing.T) {}\n")
	}
	var funcs, padded [2][]Func
	work := [2]string{t.TempDir(), t.TempDir()}
	for side := range versions {
		use(side)
		funcs[side] = link(work[side], "-funcalign=64")
	}
	for side, sizes := range Match(funcs, 128) {
		importcfg, _ := filepath.Glob(filepath.Join(work[side], "*", "*", "importcfg.link"))
		configs, err := Pad(importcfg[0], []Sizes{sizes}, func(name string) string { return filepath.Join(t.TempDir(), name) })
		if err != nil {
			t.Fatal(err)
		}
		flags := "-funcalign=128"
		if use(side); configs[0] != "" {
			flags += " -importcfg=" + configs[0]
		}
		padded[side] = link(t.TempDir(), flags)
	}
	if AreLevel(funcs, 64) || !AreLevel(padded, 128) {
		t.Errorf("they are level: %v before padding, and %v after", AreLevel(funcs, 64), AreLevel(padded, 128))
	}
	place := func(funcs []Func) int { return addresses(funcs, nil, 1)["p.TestB"] }
	if place(funcs[0]) == place(funcs[1]) || place(padded[0]) != place(padded[1]) {
		t.Errorf("TestB was at %d and %d, and is at %d and %d", place(funcs[0]), place(funcs[1]), place(padded[0]), place(padded[1]))
	}
}

func FuzzSizeFields(f *testing.F) {
	object := "go object x\n!\n" + objectMagic + string(make([]byte, 24)) + "\x34\x00\x00\x00" + string(make([]byte, 12)) + "\x49\x00\x00\x00" + string(make([]byte, 21))
	f.Add(fmt.Appendf(nil, "%s%-48s%-10d`\n%s", archiveMagic, "_go_.o", len(object), object))
	f.Fuzz(func(t *testing.T, archive []byte) {
		for _, field := range sizeFields(archive) {
			if field < 0 || field+4 > len(archive) {
				t.Fatalf("a size at %d of %d bytes", field, len(archive))
			}
		}
	})
}
