package driver

// This file puts a hook into a command, through a build overlay.

import (
	"embed"
	"errors"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// HookPackage is what a command's main package must import. It is added to the standard
// library, where it may use the runtime's exit hooks and nothing else need be rebuilt. Of
// the packages whose imports are ready, the one whose path sorts first is initialised
// first, hence the digit.
const HookPackage = "0whet"

//go:embed hookenv.go hook/*.go
var hookSources embed.FS

// CountingHook returns the files of a [HookPackage] that only counts what a command has
// used, as that exits.
func CountingHook(goroot string) (map[string][]byte, error) {
	o := overlay{src: filepath.Join(goroot, "src"), files: map[string][]byte{}}
	return o.files, o.addCounting()
}

// ProfilingHook is like [CountingHook], and can take profiles too.
func ProfilingHook(goroot string) (map[string][]byte, error) {
	files, err := Overlay(goroot) // for the runtime's frames in heap profiles
	if err != nil {
		return nil, err
	}
	o := overlay{src: filepath.Join(goroot, "src"), files: files}
	// On some releases and systems a CPU profile takes two such naps to stop, in each run.
	_ = o.edit("runtime/pprof/pprof.go", 1, `time\.Sleep\(100 \* time\.Millisecond\)`, "time.Sleep(5 * time.Millisecond)")
	return o.files, errors.Join(
		o.addCounting(),
		o.addToHook(hookSources, HookPackage, "whet", "hook/profile.go"),
		o.addToHook(hookSources, HookPackage+"/early", "early", "hook/early.go", "hookenv.go"),
	)
}

// ExactHook is like [ProfilingHook], with the allocator of [ExactOverlay].
func ExactHook(goroot string) (map[string][]byte, error) {
	files, err := ProfilingHook(goroot)
	if err != nil {
		return nil, err
	}
	o := overlay{src: filepath.Join(goroot, "src"), files: files}
	// A tiny object must count towards the next sample by the size at which it is
	// profiled, or a sampled profile is scaled up too far.
	const countdown = `c\.nextSample -= int64\([\w.]+\)(\n.*\n\s*profilealloc\(mp, x, uintptr\((\w+)\)\))`
	err = o.unpackTinyObjects()
	return o.files, errors.Join(err, o.editAny("runtime/malloc*.go", countdown, "c.nextSample -= int64($2)$1"))
}

// InHook reports whether a function is one of the hook's.
func InHook(function string) bool { return strings.HasPrefix(function, HookPackage) }

func (o overlay) addCounting() error {
	system := "unix"
	if runtime.GOOS == "windows" {
		system = "windows"
	}
	return errors.Join(
		o.addToHook(hookSources, HookPackage, "whet", "hook/exit.go", "hook/children_"+system+".go", "hookenv.go"),
		o.addToHook(sources, HookPackage, "whet", "std/cpu_"+system+".go"),
	)
}

func (o overlay) addToHook(from embed.FS, path, name string, files ...string) error {
	heading := regexp.MustCompile(`(?ms)\A.*?^package \w+`)
	for _, file := range files {
		text, err := from.ReadFile(file)
		if err != nil {
			return err
		}
		o.files[filepath.Join(o.src, path, filepath.Base(file))] = heading.ReplaceAll(text, []byte("package "+name))
	}
	return nil
}
