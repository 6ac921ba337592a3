package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchmath"
)

const commandPackage = "./cmd/work"

// A pace is how fast this machine runs the subject's command.
type pace struct {
	startUp    time.Duration
	nsPerRound float64
}

// arguments returns those with which the command takes about that long.
func (p pace) arguments(length time.Duration) string {
	rounds := func(d time.Duration) int { return int(float64(d) / p.nsPerRound) }
	return fmt.Sprintf("-rounds=%d -start-up=%d", rounds(length-p.startUp), rounds(p.startUp))
}

// learnPace times the base's command with no work and with some.
func (l *lab) learnPace(ctx context.Context) error {
	const rounds = 20_000_000 // some tens of milliseconds
	binary, err := buildCommand(ctx, l.base)
	if err != nil {
		return err
	}
	quickest := [2]time.Duration{time.Hour, time.Hour}
	for run := range 20 {
		start := time.Now()
		if _, err := command(ctx, l.base, binary, fmt.Sprint("-rounds=", run%2*rounds)); err != nil {
			return err
		}
		quickest[run%2] = min(quickest[run%2], time.Since(start))
	}
	l.pace = pace{startUp: quickest[0], nsPerRound: float64(quickest[1]-quickest[0]) / rounds}
	return nil
}

func buildCommand(ctx context.Context, dir string) (binary string, err error) {
	binary = dir + ".work"
	_, err = command(ctx, dir, "go", "build", "-buildvcs=false", "-o", binary, commandPackage)
	return binary, err
}

// fewestRuns is the least with which the rank test can reach alarmAlpha.
const fewestRuns = 5

// runCounts doubles up to the most runs of each side that fit in a time.
func runCounts(length, allowed time.Duration) (counts []int) {
	most := max(int(allowed/length/2), fewestRuns)
	for n := fewestRuns; n < most; n *= 2 {
		counts = append(counts, n)
	}
	return append(counts, most)
}

// runHyperfine gives a verdict for each count of runs, from one run of hyperfine with the
// largest. It runs all of the base and then all of the head, so the base's last n runs
// and the head's first n are what it would have seen with --runs n.
func (l *lab) runHyperfine(ctx context.Context, length time.Duration) (verdicts []verdict, building time.Duration, _ error) {
	counts, export := runCounts(length, l.hyperfineTime), filepath.Join(l.dir, "hyperfine.json")
	args := []string{"hyperfine", "--shell=none", "--style=none", fmt.Sprint("--runs=", slices.Max(counts)), "--export-json=" + export}
	start := time.Now()
	for _, dir := range []string{l.base, l.head} {
		binary, err := buildCommand(ctx, dir)
		if err != nil {
			return nil, 0, err
		}
		args = append(args, "'"+strings.ReplaceAll(binary, "'", `'\''`)+"' "+l.pace.arguments(length))
	}
	building = time.Since(start)
	if _, err := command(ctx, l.dir, args...); err != nil {
		return nil, 0, err
	}
	base, head, err := readHyperfine(export)
	if err != nil {
		return nil, 0, err
	}
	for _, n := range counts {
		verdicts = append(verdicts, judgeTimes(base[len(base)-n:], head[:n]))
	}
	return verdicts, building, nil
}

// readHyperfine returns the seconds of each run, in order.
func readHyperfine(path string) (base, head []float64, _ error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	var export struct{ Results [2]struct{ Times []float64 } }
	err = json.Unmarshal(data, &export)
	return export.Results[0].Times, export.Results[1].Times, err
}

// alarmAlpha is the chance of a false alarm that whet allows itself.
const alarmAlpha = 0.01

// judgeTimes gives hyperfine the verdict that it lacks, by benchstat's rank test and
// whet's threshold. Ranks and medians bear a noisy neighbour better than its own means.
func judgeTimes(base, head []float64) verdict {
	v := verdict{Name: runsName(len(base)), Unit: timeUnit, Base: quantile(base, 0.5) * 1e9}
	v.Ratio = quantile(head, 0.5) / quantile(base, 0.5)
	for _, seconds := range slices.Concat(base, head) {
		v.Seconds += seconds
	}
	sample := func(times []float64) *benchmath.Sample {
		return benchmath.NewSample(slices.Clone(times), &benchmath.DefaultThresholds) // which sorts them
	}
	v.Verdict = rivalVerdict(v.Ratio, benchmath.AssumeNothing.Compare(sample(base), sample(head)).P < alarmAlpha)
	return v
}

func runsName(n int) string { return fmt.Sprintf("%d runs", n) }
