package driver

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/base/proc"
)

// procs is the GOMAXPROCS of every run, whatever the machine has.
const procs = 3

// figures are a run's results by unit, with its iterations under "N", and what it
// gave to SetBytes under "SetBytes".
type figures map[string]float64

// The driver reads private fields of package testing. One that is renamed fails the
// build, but one that changes its meaning shows only here. To try another Go release:
//
//	go test -exec 'env GOTOOLCHAIN=go1.27.5' ./internal/gocode/driver
func TestBenchmarksCountAsUnderGoTest(t *testing.T) {
	tool := newToolchain(t)
	binary := filepath.Join(t.TempDir(), "conformance.test.exe")
	tool.run("test", "-c", "-vet=off", "-overlay="+tool.overlay(), "-o="+binary)
	p, err := Start(proc.Command(t.Context(), binary, "-test.run=^$", "-test.bench=.", "-test.benchtime=1x"),
		time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	listing, err := p.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	// Two samples in a row show whether one leaves anything behind for the next.
	counts := []int{3000, 2000}
	want := map[int]map[string]figures{}
	for _, n := range counts {
		var names []string
		names, want[n] = underGoTest(tool, n)
		if len(names) == 0 || !slices.Equal(listing.Names, names) {
			t.Fatalf("the driver lists %q, and go test runs %q", listing.Names, names)
		}
	}
	for _, name := range listing.Names {
		if _, err := p.Seek(t.Context(), name, nil); err != nil {
			t.Fatal(err)
		}
		for _, n := range counts {
			sample, err := p.Run(t.Context(), Run{N: n, Procs: procs})
			if err != nil {
				t.Fatal(err)
			}
			checkSample(t, name, sample, want[n][name])
		}
		// This ends a loop that was kept going, and so lets it check its own count.
		if _, err := p.Run(t.Context(), Run{N: 0}); err != nil {
			t.Fatal(err)
		}
	}
}

// underGoTest runs n iterations of each benchmark with no driver.
func underGoTest(tool toolchain, n int) (names []string, results map[string]figures) {
	results = map[string]figures{}
	out := tool.run("test", "-vet=off", "-run=^$", "-bench=.", "-benchmem", fmt.Sprintf("-benchtime=%dx", n),
		fmt.Sprint("-cpu=", procs))
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		if len(fields) < 4 || !strings.HasPrefix(line, "Benchmark") {
			continue
		}
		result := figures{"N": number(tool.t, fields[1])}
		for pair := range slices.Chunk(fields[2:], 2) {
			result[pair[1]] = number(tool.t, pair[0])
		}
		// Time and throughput vary, but their product does not.
		result["SetBytes"] = result["MB/s"] * result["ns/op"] / 1e3
		delete(result, "MB/s")
		delete(result, "ns/op")
		name := strings.TrimSuffix(fields[0], fmt.Sprint("-", procs))
		names, results[name] = append(names, name), result
	}
	return names, results
}

func checkSample(t *testing.T, name string, s Sample, want figures) {
	t.Helper()
	got := figures{
		"N": float64(s.N), "SetBytes": float64(s.Processed),
		"B/op": float64(s.Bytes / uint64(s.N)), "allocs/op": float64(s.Allocs / uint64(s.N)),
	}
	for unit, text := range s.Metrics {
		got[unit] = number(t, text)
	}
	if !slices.Equal(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
		t.Errorf("%s has %v, and under go test %v", name, got, want)
	}
	for unit, expected := range want {
		slack := 0.0
		switch unit {
		case "B/op":
			slack = 128 // for the runtime's own allocations; each of the benchmarks' has 1,024
		case "SetBytes":
			slack = expected / 100 // as go test prints only a few digits of its factors
		case "timer-ns":
			expected = float64(s.Time) // the benchmark's reading of the timer, in this very run
		}
		if math.Abs(got[unit]-expected) > slack {
			t.Errorf("%s at %v iterations: %s is %v, want %v", name, want["N"], unit, got[unit], expected)
		}
	}
	if s.Loops != strings.Contains(name, "Loop") || s.Parallel != strings.Contains(name, "Parallel") {
		t.Errorf("%s calls b.Loop: %v; b.RunParallel: %v", name, s.Loops, s.Parallel)
	}
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestOnlyAReleasePastTheTestedOnesGetsANote(t *testing.T) {
	for release, wantsNote := range map[string]bool{
		"go1.25.0": false, newestTestedGo + ".99": false, newestTestedGo + ".1 X:jsonv2": false,
		newestTestedGo + "rc1": false,
		"go1.99rc1":            true, "go1.99.0": true, "go1.99-devel_0123abcd": true, "devel +0123abcd": true,
	} {
		if note := ReleaseNote(release); (note != "") != wantsNote {
			t.Errorf("%s gets the note %q", release, note)
		}
	}
}

func TestTheReadmeAndCINameTheNewestTestedRelease(t *testing.T) {
	for file, words := range map[string]string{
		"README.md": " to " + strings.TrimPrefix(newestTestedGo, "go") + ".",
		".ci/run":   " " + newestTestedGo + ".",
	} {
		text, err := os.ReadFile(filepath.Join("..", "..", "..", file))
		if err != nil || !strings.Contains(string(text), words) {
			t.Errorf("%s lacks %q; error %v", file, words, err)
		}
	}
}
