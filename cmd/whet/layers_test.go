package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const internal = "github.com/whet/whet/internal/"

// layers lists the internal packages from the top down. A package may import
// only those of later lines, and its own sub-packages.
var layers = [][]string{
	{"cli", "report/markuptest"},
	{"report/render", "server/web"},
	{"report/doc"},
	{"report/grid", "report/chart"},
	{"rewrite/propose"},
	{"verify/judge"},
	{"rewrite/fix", "verify/check", "profile/inspect", "server/collect"},
	{"profile/explain", "measure/saved", "measure/load", "rewrite/keep", "verify/harness", "verify/fresh"},
	{"measure/bench", "server/store", "profile/advice", "verify/oldnew"},
	{"measure/impact", "measure/repeat", "rewrite/rules"},
	{"gocode/source", "gocode/gotest"},
	{"profile/prof"},
	{"gocode/compiler", "gocode/workspace", "gocode/driver"},
	{"gocode/facts"},
	{"gocode/symbol", "gocode/finding"},
	{"base/proc", "base/interrupt", "base/stats", "base/unit", "base/varint", "base/lazy", "base/subset"},
}

// mayRunCommands lists the packages that may import os/exec.
var mayRunCommands = []string{"gocode/workspace", "gocode/gotest", "gocode/driver", "base/proc"}

// layerOf returns the entry of layers that is the package or holds it, and that entry's line.
func layerOf(importPath string) (entry string, layer int, ok bool) {
	for layer, entries := range layers {
		for _, entry := range entries {
			if strings.HasPrefix(importPath+"/", internal+entry+"/") {
				return entry, layer, true
			}
		}
	}
	return "", 0, false
}

func TestImportsPointDownward(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, internal+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from, fromLayer, ok := layerOf(paths[0])
		if !ok {
			t.Errorf("%s is in no layer", paths[0])
			continue
		}
		for _, path := range paths[1:] {
			to, toLayer, isOurs := layerOf(path)
			if isOurs && to != from && toLayer <= fromLayer {
				t.Errorf("%s imports %s, which is not below it", from, to)
			}
			if path == "os/exec" && !slices.Contains(mayRunCommands, from) {
				t.Errorf("%s runs commands, which is the workspace's job", from)
			}
		}
	}
}
