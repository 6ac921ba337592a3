package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const internal = "github.com/whet/whet/internal/"

// layers lists the internal packages from the top down, as docs/architecture.md does.
var layers = [][]string{
	{"cli", "markuptest"},
	{"render", "web"},
	{"grid", "chart"},
	{"fix", "check", "inspect", "collect"},
	{"explain", "saved", "load"},
	{"bench", "store", "advice", "oldnew", "source"},
	{"impact"},
	{"rules", "prof", "compiler", "workspace", "driver"},
	{"proc", "interrupt", "stats", "unit", "varint", "finding", "lazy"},
}

func TestImportsPointDownward(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, internal+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	// A package's sub-packages count as part of it.
	locate := func(importPath string) (name string, layer int) {
		name, _, _ = strings.Cut(strings.TrimPrefix(importPath, internal), "/")
		return name, slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) })
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from, fromLayer := locate(paths[0])
		if fromLayer < 0 {
			t.Errorf("%s is in no layer", from)
		}
		for _, path := range paths[1:] {
			if to, toLayer := locate(path); strings.HasPrefix(path, internal) && to != from && toLayer <= fromLayer {
				t.Errorf("%s imports %s, which is not below it", from, to)
			}
			if path == "os/exec" && !slices.Contains([]string{"workspace", "driver", "proc"}, from) {
				t.Errorf("%s runs commands, which is the workspace's job", from)
			}
		}
	}
}
