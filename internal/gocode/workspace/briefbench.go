package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A BriefRun runs one benchmark function in a process of its own, for what it
// does and not for how long it takes. The caller sets the first group of fields.
type BriefRun struct {
	Package *Package
	Name    string
	Pattern string        // for go test's -bench, as [NarrowPattern] gives it
	Time    time.Duration // of each sub-benchmark
	// Fewest is how many operations each sub-benchmark must get, however slow it is.
	Fewest int

	Finished bool   // within the budget
	Failure  string // its output, if it failed
	RaceLog  string
	Coverage Coverage
	Profile  []byte // of the CPU, if that was asked for
}

// BriefOptions say how to make brief runs.
type BriefOptions struct {
	Skip    string // as for go test
	CPUs    []int
	Profile bool
	Budget  time.Duration // for the runs of one package
}

// RunBriefly makes each package's runs in order, while its budget lasts.
func (t *Tester) RunBriefly(ctx context.Context, runs []*BriefRun, opts BriefOptions) error {
	var pkgs []*Package
	byPackage := map[*Package][]*BriefRun{}
	for _, run := range runs {
		if byPackage[run.Package] = append(byPackage[run.Package], run); len(byPackage[run.Package]) == 1 {
			pkgs = append(pkgs, run.Package)
		}
	}
	return t.each(pkgs, func(disk OnDisk, _ int, pkg *Package) error {
		if t.binary(ctx, disk, pkg).err != nil {
			return ctx.Err()
		}
		budget, cancel := context.WithTimeout(ctx, opts.Budget)
		defer cancel()
		for _, run := range byPackage[pkg] {
			if err := t.runBriefly(budget, disk, run, run.Time.String(), opts); budget.Err() != nil {
				break
			} else if err != nil {
				return err
			}
			run.Finished = true
		}
		return ctx.Err()
	})
}

func (t *Tester) runBriefly(ctx context.Context, disk OnDisk, run *BriefRun, benchtime string, opts BriefOptions) error {
	profile := t.tree.ws.TempFile("cpu.pprof")
	defer os.Remove(profile)
	flags := []string{"-test.run=^$", "-test.skip=" + opts.Skip, "-test.benchtime=" + benchtime, "-test.bench=" + run.Pattern}
	if len(opts.CPUs) > 0 {
		flags = append(flags, "-test.cpu="+strings.ReplaceAll(strings.Trim(fmt.Sprint(opts.CPUs), "[]"), " ", ","))
	}
	if opts.Profile {
		flags = append(flags, "-test.cpuprofile="+profile)
	}
	log, err := t.runBinary(ctx, disk, run.Package, flags...)
	if log != nil {
		run.RaceLog += log.races
	}
	if err != nil {
		return err
	}
	var output strings.Builder
	for _, name := range slices.Sorted(maps.Keys(log.output)) {
		output.Write(log.output[name])
	}
	run.Coverage = log.coverage
	run.Profile, _ = os.ReadFile(profile) // none after a crash
	if !log.succeeded {
		run.Failure = cmp.Or(output.String(), "it printed nothing")
	} else if count := fmt.Sprint(run.Fewest, "x"); benchtime != count && hasFewer(output.String(), run.Fewest) {
		return t.runBriefly(ctx, disk, run, count, opts)
	}
	return nil
}

// hasFewer reports whether any result in some output is of fewer than n operations.
func hasFewer(output string, n int) bool {
	for line := range strings.Lines(output) {
		if fields := strings.Fields(line); len(fields) > 2 && strings.HasPrefix(fields[0], "Benchmark") {
			if ran, err := strconv.Atoi(fields[1]); err == nil && ran < n {
				return true
			}
		}
	}
	return false
}
