package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/whet/whet/internal/gocode/compiler"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/profile/prof"
)

// binaries finds and keeps the programs that a profile was taken of.
type binaries struct {
	given   []string // if there are any, no other is tried
	folders []string // to look in for the name that the profile gives
	// shelf, if set, lists by name the only files that may be opened.
	shelf func() map[string][]string

	mu     sync.Mutex
	opened map[string]*compiler.Binary
}

// find returns the binary of some instructions, which have one mapping.
func (b *binaries) find(instructions []prof.Instruction) (*compiler.Binary, error) {
	if b == nil {
		return nil, errors.New("no binary is kept for this profile")
	}
	mapping := instructions[0].Mapping
	var refusal error
	for _, path := range b.candidates(mapping) {
		binary, err := b.open(path)
		if err == nil {
			err = checkBuild(binary, instructions)
		}
		if err == nil {
			return binary, nil
		}
		refusal = cmp.Or(refusal, err)
	}
	switch {
	case b.shelf != nil:
		return nil, errors.New("no --source folder of the server holds the build that was profiled, " +
			"under the name that it ran with")
	case refusal != nil:
		return nil, refusal
	case mapping.File == "":
		return nil, errors.New("the profile names no binary; give the one that was profiled with --binary")
	}
	return nil, fmt.Errorf("the binary %s is not here; give a copy of it with --binary", mapping.File)
}

// candidates has the folders for go test, which leaves pkg.test beside a profile
// that names it in a temporary folder.
func (b *binaries) candidates(mapping prof.Mapping) []string {
	if b.shelf != nil {
		return slices.DeleteFunc(slices.Clone(b.shelf()[source.Base(mapping.File)]), isNoProgram)
	}
	if len(b.given) > 0 || mapping.File == "" {
		return b.given
	}
	var paths []string
	// On Windows, to look at a path on another host is to connect to it.
	if len(filepath.VolumeName(mapping.File)) <= len("C:") {
		paths = append(paths, mapping.File)
	}
	for _, dir := range b.folders {
		paths = append(paths, filepath.Join(dir, source.Base(mapping.File)))
	}
	return slices.DeleteFunc(paths, isNoProgram)
}

func isNoProgram(path string) bool { return !compiler.IsExecutable(path) }

func (b *binaries) open(path string) (_ *compiler.Binary, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.opened == nil {
		b.opened = map[string]*compiler.Binary{}
	}
	if b.opened[path] == nil {
		if b.shelf != nil && len(b.opened) >= maxOpenOnServer {
			clear(b.opened)
		}
		b.opened[path], err = compiler.OpenBinary(path)
	}
	return b.opened[path], err
}

// checkBuild goes by build IDs, and where one is missing by whether the binary has
// the same lines at the profile's addresses.
func checkBuild(binary *compiler.Binary, instructions []prof.Instruction) error {
	const next = "give the one that was profiled with --binary"
	if id := instructions[0].Mapping.BuildID; id != "" && binary.BuildID != "" {
		if id != binary.BuildID {
			return fmt.Errorf("%s is another build: its ID is %.12s, and the profile's is %.12s; %s",
				binary.Path, binary.BuildID, id, next)
		}
		return nil
	}
	differ := 0
	for _, in := range instructions {
		if _, line := binary.LineAt(linked(binary, in)); line != in.Frames[0].Line {
			differ++
		}
	}
	// The runtime leaves some inlined frames out of a profile, so one line in ten may differ.
	if tolerated := len(instructions) / 10; differ > tolerated {
		return fmt.Errorf("%s is another build: it has other code at the profile's addresses; %s", binary.Path, next)
	}
	return nil
}

func linked(binary *compiler.Binary, in prof.Instruction) uint64 {
	return binary.Linked(in.Address, in.Mapping.Start, in.Mapping.Offset)
}
