package layout

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strings"
)

// Pad returns, for each set of sizes, a linker import configuration that is like
// the one given but has those functions padded. An empty set gets "". The files
// are written to the paths that newFile gives, and no original is changed.
//
// The linker has no flag for this. It gives a function the room that its object
// file claims, so the claim is raised in a copy of the package's archive. No
// instruction changes, and an object in an unknown format is left as it is.
func Pad(importcfg string, sets []Sizes, newFile func(name string) string) ([]string, error) {
	configs := make([]string, len(sets))
	if !slices.ContainsFunc(sets, func(s Sizes) bool { return len(s) > 0 }) {
		return configs, nil
	}
	text, err := os.ReadFile(importcfg)
	if err != nil {
		return nil, err
	}
	texts := make([]strings.Builder, len(sets))
	for line := range strings.Lines(string(text)) {
		pkg, path, _ := strings.Cut(strings.TrimSpace(line), "=")
		paths := make([]string, len(sets))
		if strings.HasPrefix(pkg, "packagefile ") {
			if paths, err = padArchive(path, sets, newFile); err != nil {
				return nil, err
			}
		}
		for i, padded := range paths {
			if padded == "" {
				texts[i].WriteString(line)
			} else {
				texts[i].WriteString(pkg + "=" + padded + "\n")
			}
		}
	}
	for i, sizes := range sets {
		if len(sizes) > 0 {
			configs[i] = newFile("importcfg")
			if err := os.WriteFile(configs[i], []byte(texts[i].String()), 0o600); err != nil {
				return nil, err
			}
		}
	}
	return configs, nil
}

// padArchive returns the path of a padded copy for each set that needs one.
func padArchive(path string, sets []Sizes, newFile func(string) string) ([]string, error) {
	archive, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	copies := make([][]byte, len(sets))
	for name, field := range sizeFields(archive) {
		for i, sizes := range sets {
			if size := uint32(sizes[string(name)]); size > 0 && size > binary.LittleEndian.Uint32(archive[field:]) {
				if copies[i] == nil {
					copies[i] = bytes.Clone(archive)
				}
				binary.LittleEndian.PutUint32(copies[i][field:], size)
			}
		}
	}
	paths := make([]string, len(sets))
	for i, padded := range copies {
		if padded != nil {
			paths[i] = newFile("padded.a")
			if err := os.WriteFile(paths[i], padded, 0o600); err != nil {
				return nil, err
			}
		}
	}
	return paths, nil
}
