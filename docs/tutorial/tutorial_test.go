// Package tutorial tests the pages beside it, by running their commands.
package tutorial

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/whet/whet/internal/cli"
)

// An outcome is what one of the tutorial's commands must do.
type outcome struct {
	command string   // how it starts
	flags   string   // added to shorten it, or to name its address
	status  int      // of its exit
	serves  string   // the address at which it keeps running
	shows   []string // patterns that its output matches, and so does the page's copy of that
}

const (
	briefBench = "--budget 10ms --benchtime 1ms --threshold time=1000%" // so that one long run settles the time
	// countedBench is for exact counts of allocations. A millisecond on a busy machine can be
	// so few iterations that the runtime's own two or three show as 0.02 an operation.
	countedBench = "--budget 10ms --benchtime 5000x --threshold time=1000%"
	briefCheck   = "--budget 100ms --fuzztime 300ms"
)

// outcomes has each page's commands in order, but for git's, which need only succeed.
func outcomes() map[string][]outcome {
	return map[string][]outcome{
		"visitors": {
			{command: "whet check", status: 1, shows: []string{`greeter.go:25  data race`, `greeter.ServeHTTP +visitors/greeter.go +21-22`}},
			{command: "whet explain", flags: "--benchtime 200ms", shows: []string{`greeter.go:22 .*\n.*\n +why: compiles a regexp on each call`}},
			{command: "whet check", flags: briefCheck, shows: []string{`Races: +none seen`, `25 of 26 reached`, `no difference \(4 of 4`}},
			{command: "whet bench", flags: countedBench, shows: []string{`allocs +[\d.]+ +0 +-100%`}},
			{command: "whet top", flags: "--seconds 0.2", shows: []string{`BenchmarkGreetParallel +delay per op`}},
			{command: "whet bench", flags: briefBench, shows: []string{`BenchmarkGreetParallel +time`}},
		},
		"pathtrie": {
			{command: "whet bench", flags: briefBench, shows: []string{`static \(baseline\) +param +regexp\n +segments=1 .*\n +segments=5 .*\n +segments=10 `}},
			{command: "whet bench", flags: countedBench, shows: []string{`append \(baseline\) +capacity +fields`, `segments=10 +4 1.00x 3rd +2 0.50x 2nd +1 0.25x 1st`}},
			{command: "whet check", flags: briefCheck, status: 1, shows: []string{`the old code gives nil, the new gives \[\]string\{\}`}},
			{command: "whet check", flags: briefCheck, shows: []string{`no difference \(1 of 1`}},
		},
		"packets": {
			{command: "go run", serves: "localhost:6060", shows: []string{`500 packets, 186000 points a batch`}},
			{command: "whet top", flags: "--seconds 1", shows: []string{`main.decodePacket`}},
			{command: "whet bench", flags: countedBench, shows: []string{`allocs +\d{3} +1 +-99`}},
			{command: "whet bench", flags: briefBench, shows: []string{`BenchmarkDecodePacket +time`}},
			{command: "whet bench", flags: briefBench, shows: []string{`allocs +1\d{3} +\d{3} `}},
			{command: "whet check", flags: briefCheck, shows: []string{`Races: +none seen`, `no difference \(7 of 7`}},
			{command: "go run", serves: "localhost:6060", shows: []string{`500 packets, 186000 points a batch`}},
			{command: "whet bench", flags: briefBench, shows: []string{`std \(baseline\) +goccy\n +op=encode .*\n +op=decode `}},
		},
		"phrases": {
			{
				command: "go run", serves: "localhost:4040",
				flags: "--listen localhost:4040 --each 2s -- --rule loop-regexp --bench /phrase --benchtime 1x",
				shows: []string{
					`\+ phrases/library.go:\d+  compile .* once, .*\(loop-regexp\)`,
					// The versions are told by their bytes a request, which don't depend on time.
					`slow .* \d{5,6} KiB .*\n +whet-fix .* \d{4} KiB .*\n +read-once .* \d{1,3} KiB `,
					`http://\S+base_version=slow`,
				},
			},
			{command: "whet top", shows: []string{`strings.ToLower`}},
			{command: "go run", flags: "--listen localhost:9000", serves: "localhost:9000", shows: []string{`127.0.0.1:\d+`}},
			{command: "whet load", flags: "--duration 300ms", shows: []string{`errors +none`}},
		},
	}
}

// TestMain puts whet on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"whet": func() { os.Exit(cli.Main()) }})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTutorial(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs every command of four case studies")
	}
	pages, err := filepath.Glob("*.md")
	must(t, err)
	if len(pages) != len(outcomes()) {
		t.Fatalf("the pages are %v, but %d have outcomes", pages, len(outcomes()))
	}
	downloadExampleModules(t)
	for _, page := range pages {
		name := strings.TrimSuffix(filepath.Base(page), ".md")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			follow(t, slices.Concat(readSteps(t, "../tutorial.md"), readSteps(t, page)), outcomes()[name])
		})
	}
}

func follow(t *testing.T, steps []step, wanted []outcome) {
	term := newTerminal(t)
	for _, step := range steps {
		var want outcome
		if !strings.HasPrefix(step.command, "git ") && !strings.HasPrefix(step.command, "cd ") {
			if len(wanted) == 0 || !strings.HasPrefix(step.command, wanted[0].command) {
				t.Fatalf("%q is not the next command that has an outcome", step.command)
			}
			want, wanted = wanted[0], wanted[1:]
		}
		if pattern := missing(step.output, want.shows); pattern != "" {
			t.Errorf("the page's output of %q does not match %#q", step.command, pattern)
		}
		term.run(step.command+" "+want.flags, want)
	}
	if len(wanted) > 0 {
		t.Errorf("the page lacks its last %d commands", len(wanted))
	}
}

// A step is a command in a page, and the output that the page shows for it.
type step struct {
	command, output string
}

func readSteps(t *testing.T, page string) (steps []step) {
	text, err := os.ReadFile(page)
	must(t, err)
	for _, block := range regexp.MustCompile("(?s)```console(\n.*?)```").FindAllStringSubmatch(string(text), -1) {
		for _, entry := range strings.Split(block[1], "\n$ ")[1:] {
			line, output, _ := strings.Cut(entry, "\n")
			command, _, _ := strings.Cut(line, " # ")
			steps = append(steps, step{strings.TrimSpace(command), output})
		}
	}
	return steps
}

// missing returns the first of the patterns that output does not match, or "".
func missing(output string, patterns []string) string {
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(output) {
			return pattern
		}
	}
	return ""
}

// words splits a command as a shell does, if it has only single quotes.
func words(command string) (words []string) {
	for _, match := range regexp.MustCompile(`'([^']*)'|\S+`).FindAllStringSubmatch(command, -1) {
		words = append(words, cmp.Or(match[1], match[0]))
	}
	return words
}
