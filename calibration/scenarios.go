package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A group is the scenarios of one kind of workload, or those of settings.
type group string

const (
	benchmarks group = "benchmarks"
	tests      group = "tests"
	commands   group = "commands"
	settings   group = "settings"
)

// A scenario is a known change, and the workloads that it is measured on.
type scenario struct {
	name    string
	group   group
	pattern string        // of the benchmarks or tests
	length  time.Duration // of the command
	knobs   knobs
	setting string // in which SEED stands for the run's own number
}

const (
	ordinary = "Computing|Allocating|Parallel"
	serial   = "Computing|Allocating"
	// scattered moves every function, as another compiler would, and changes no work.
	scattered = "-ldflags=-randlayout=SEED"

	shortCommand = 20 * time.Millisecond
	longCommand  = 500 * time.Millisecond
)

var (
	usual    = knobs{computing: 100, others: 100}
	harmless = knobs{computing: 100, others: 100, restated: true}
	small    = knobs{computing: 103, others: 110}
	hidden   = knobs{computing: 100, others: 100, hidden: true}
)

var scenarios = []scenario{
	{name: "unrelated", group: benchmarks, pattern: ordinary, knobs: usual},
	{name: "harmless", group: benchmarks, pattern: ordinary, knobs: harmless},
	{name: "small", group: benchmarks, pattern: ordinary, knobs: small},
	{name: "smaller", group: benchmarks, pattern: "Allocating|Parallel", knobs: knobs{computing: 100, others: 105}},
	{name: "hidden", group: benchmarks, pattern: "Hidden", knobs: hidden},
	{name: "rare", group: benchmarks, pattern: "Rare", knobs: hidden},

	{name: "tests-harmless", group: tests, pattern: serial, knobs: harmless},
	{name: "tests-small", group: tests, pattern: serial, knobs: small},

	{name: "20ms-harmless", group: commands, length: shortCommand, knobs: harmless},
	{name: "20ms-small", group: commands, length: shortCommand, knobs: small},
	{name: "500ms-harmless", group: commands, length: longCommand, knobs: harmless},
	{name: "500ms-small", group: commands, length: longCommand, knobs: small},

	{name: "idle", group: settings, pattern: "Scan|List", knobs: usual, setting: "SUBJECT_WORK=100"},
	{name: "variable", group: settings, pattern: "Scan|Sort", knobs: usual, setting: "SUBJECT_WORK=103"},
	{name: "gogc", group: settings, pattern: "List", knobs: usual, setting: "GOGC=400"},
	{name: "scattered", group: settings, pattern: "Scan|Sort|Parse", knobs: usual, setting: scattered},
	{name: "scattered-work", group: settings, pattern: "Scan|Sort", knobs: usual, setting: scattered + " SUBJECT_WORK=110"},
}

// choose returns the scenarios that have one of the names, or are in a group that has.
func choose(names []string) (chosen []scenario, _ error) {
	for _, name := range names {
		if !slices.ContainsFunc(scenarios, func(s scenario) bool { return s.isCalled(name) }) {
			return nil, fmt.Errorf("-scenarios: %q is none of %s", name, scenarioNames())
		}
	}
	for _, s := range scenarios {
		if slices.ContainsFunc(names, s.isCalled) {
			chosen = append(chosen, s)
		}
	}
	return chosen, nil
}

func (s scenario) isCalled(name string) bool { return name == s.name || name == string(s.group) }

// scenarioNames reads "tests (tests-harmless, tests-small), …".
func scenarioNames() string {
	var lists []string
	for _, g := range []group{benchmarks, tests, commands, settings} {
		var names []string
		for _, s := range scenarios {
			if s.group == g {
				names = append(names, s.name)
			}
		}
		lists = append(lists, fmt.Sprintf("%s (%s)", g, strings.Join(names, ", ")))
	}
	return strings.Join(lists, ", ")
}

// whetFlags returns the flags of whet bench for one run of the scenario.
func (l *lab) whetFlags(s scenario, seed uint64) []string {
	switch s.group {
	case tests:
		return []string{"--base=HEAD", "--tests=" + s.pattern}
	case commands:
		return []string{"--base=HEAD", "--exec=" + commandPackage + " " + l.pace.arguments(s.length)}
	case settings:
		// A seed of 0 would leave the layout as it is.
		return []string{"--try=" + strings.ReplaceAll(s.setting, "SEED", strconv.FormatUint(seed+1, 10)), "--bench=" + s.pattern}
	default:
		return []string{"--base=HEAD", "--bench=" + s.pattern}
	}
}
