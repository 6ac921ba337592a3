// Package driver turns a test binary into a long-lived process that runs its
// benchmarks on request.
//
// The binary's half is in std. It joins the standard testing package through a
// build overlay, so the user's packages compile exactly as they are, and no
// installed file changes. From there it can hold a sub-benchmark with its
// parent's set-up alive, read exact totals, and see the timer start and stop.
package driver

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/whet/whet/internal/base/lazy"
)

//go:embed protocol.go std/*.go
var sources embed.FS

var errUnknownRelease = errors.New("whet cannot drive the testing package of this Go release; update whet")

// Blame rewords a build error that is the overlay's fault, and not the user's.
func Blame(err error) error {
	if at := overlaidPackage().FindStringIndex(err.Error()); at != nil {
		return fmt.Errorf("%w\n%s", errUnknownRelease, err.Error()[at[0]:])
	}
	return err
}

// overlaidPackage matches the line with which the go command heads the errors of one.
var overlaidPackage = lazy.Regexp(`(?m)^# (testing|testing/internal/testdeps|os|net|time|internal/\S+)$`)

// Overlay returns the files that put the driver into test binaries, by their
// paths below goroot.
func Overlay(goroot string) (map[string][]byte, error) {
	o := overlay{src: filepath.Join(goroot, "src"), files: map[string][]byte{}}
	system := "unix.go"
	if runtime.GOOS == "windows" {
		system = "windows.go"
	}
	err := errors.Join(
		o.add("testing", "std/hooks.go", "std/tests.go"),
		o.add("internal/platform", "std/opened.go"),
		o.add("testing/internal/testdeps", "protocol.go", "std/serve.go", "std/servetests.go", "std/timer.go",
			"std/cpu_"+system, "std/ports_"+system),
		o.edit("testing/benchmark.go", 7,
			`(?m)^(func (?:\(b \*B\) )?)(runBenchmarks|run1|loopSlowPath|RunParallel|StartTimer|StopTimer|ResetTimer)\(`, "${1}whet_$2("),
		o.edit("testing/benchmark.go", 1, `(?m)^\truntime\.GC\(\)$`, "\twhetGC()"),
		o.edit("testing/testing.go", 3, `(?m)^(func (?:\(t \*T\)|\(c \*common\)) )(Run|Parallel|Context)\(`, "${1}whet_$2("),
		o.edit("testing/testing.go", 1, `(?m)^\tm\.numRun\+\+$`, "$0; whetWalk.main = m"),
	)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnknownRelease, err)
	}
	// Heap profiles drop the runtime's frames, which tell a boxed value from a
	// growing slice. Without them causes are only less precise.
	_ = o.edit("runtime/pprof/protomem.go", 1, `hideRuntime := true`, "hideRuntime := false")
	return o.files, nil
}

// ExactOverlay is like [WatchOverlay], and surely stops the runtime from packing tiny
// objects into one block, which hides all but the first from the profile. Each
// is then profiled at its own size. Its binaries are not for timing.
func ExactOverlay(goroot string) (map[string][]byte, error) {
	o, err := watchOverlay(goroot)
	if err != nil {
		return nil, err
	}
	return o.files, o.unpackTinyObjects()
}

func (o overlay) unpackTinyObjects() error {
	const (
		fits  = `(?s)(if off\+(\w+) <= maxTinySize && c\.tiny != 0) \{(.*?profilealloc\(mp, x, )[\w.]+\)`
		never = "$1 && false {${3}uintptr($2))"
	)
	// Some releases also have copies of the allocator, one a size.
	_ = o.editAny("runtime/malloc_*generated.go", fits, never) // what is missed shows as a remainder
	return o.edit("runtime/malloc.go", 1, fits, never)
}

type overlay struct {
	src   string
	files map[string][]byte
}

func (o overlay) add(pkg string, names ...string) error {
	for _, name := range names {
		data, err := sources.ReadFile(name)
		if err != nil {
			return err
		}
		data = bytes.Replace(data, []byte("//go:build ignore"), nil, 1)
		data = bytes.Replace(data, []byte("package driver"), []byte("package "+filepath.Base(pkg)), 1)
		o.files[filepath.Join(o.src, pkg, "whet_"+filepath.Base(name))] = data
	}
	return nil
}

// edit replaces the matches of a pattern, of which there must be enough.
func (o overlay) edit(name string, enough int, pattern, replacement string) (err error) {
	path := filepath.Join(o.src, name)
	data, ok := o.files[path]
	if !ok {
		if data, err = os.ReadFile(path); err != nil {
			return err
		}
	}
	re := regexp.MustCompile(pattern)
	if len(re.FindAllIndex(data, -1)) < enough {
		return fmt.Errorf("%s has changed", name)
	}
	o.files[path] = re.ReplaceAll(data, []byte(replacement))
	return nil
}

// editAny edits the files whose names match a glob, of which one at least must have the pattern.
func (o overlay) editAny(glob, pattern, replacement string) error {
	names, _ := fs.Glob(os.DirFS(o.src), glob) // it is well formed
	err := fmt.Errorf("%s has changed", glob)
	for _, name := range names {
		if o.edit(name, 1, pattern, replacement) == nil {
			err = nil
		}
	}
	return err
}
