// Calibration measures how often whet's verdicts are right, and how soon they
// come, beside benchstat and hyperfine. It prints the first tables of docs/figures.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"time"
)

var machines = []string{"quiet", "noisy"}

type config struct {
	whet                      string
	machines                  []string
	scenarios                 []scenario
	nullRuns, runs, rivalRuns int
	plainRuns                 int
	hyperfineTime             time.Duration
}

func main() {
	log.SetFlags(0)
	c, err := parseFlags()
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	results, err := c.run(ctx)
	stop()
	fmt.Print(tables(results))
	if err != nil {
		log.Fatal(err)
	}
}

func parseFlags() (c config, err error) {
	where := flag.String("machines", strings.Join(machines, ","), "where to measure")
	only := flag.String("scenarios", "benchmarks,tests,commands,settings", "what to measure, by name or by group: "+scenarioNames())
	flag.StringVar(&c.whet, "whet", "", "the binary to measure (default: build ../cmd/whet)")
	flag.IntVar(&c.nullRuns, "null-runs", 34, "runs of whet where only unrelated code differs, of 9 comparisons each")
	flag.IntVar(&c.runs, "runs", 10, "runs of whet for each other scenario, and of hyperfine for each of a command")
	flag.IntVar(&c.rivalRuns, "interleaved-runs", 2, "runs of interleaved benchstat for each scenario of benchmarks")
	flag.IntVar(&c.plainRuns, "plain-runs", 1, "runs of plain benchstat where only unrelated code differs, of 4 minutes each")
	flag.DurationVar(&c.hyperfineTime, "hyperfine-time", 10*time.Second,
		"the length of each run of hyperfine, from which the shorter ones are cut; 0 leaves it out")
	flag.Parse()
	c.machines = strings.Split(*where, ",")
	if slices.ContainsFunc(c.machines, func(m string) bool { return !slices.Contains(machines, m) }) {
		return c, fmt.Errorf("-machines takes some of %s", strings.Join(machines, ","))
	}
	if c.scenarios, err = choose(strings.Split(*only, ",")); err != nil {
		return c, err
	}
	if _, err := exec.LookPath("hyperfine"); err != nil && c.has(commands) && c.hyperfineTime > 0 {
		return c, errors.New("hyperfine is not on PATH; install it, or give -hyperfine-time 0")
	}
	return c, nil
}

func (c config) has(g group) bool {
	return slices.ContainsFunc(c.scenarios, func(s scenario) bool { return s.group == g })
}

func (c config) run(ctx context.Context) (results []result, err error) {
	lab, err := newLab(ctx, c)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(lab.dir)
	for _, machine := range c.machines {
		for _, s := range c.scenarios {
			found, err := c.runScenario(ctx, lab, machine, s)
			if results = append(results, found...); err != nil {
				return results, err
			}
		}
	}
	return results, nil
}

// runsOf returns how often each tool runs in a scenario.
func (c config) runsOf(s scenario) map[tool]int {
	switch {
	case s.name == "unrelated":
		return map[tool]int{whetTool: c.nullRuns, interleavedTool: c.rivalRuns, plainTool: c.plainRuns}
	case s.group == benchmarks:
		return map[tool]int{whetTool: c.runs, interleavedTool: c.rivalRuns}
	case s.group == commands && c.hyperfineTime > 0:
		return map[tool]int{whetTool: c.runs, hyperfineTool: c.runs}
	}
	return map[tool]int{whetTool: c.runs}
}

// runScenario spreads the rivals' runs among whet's, so that all see the same machine.
func (c config) runScenario(ctx context.Context, lab *lab, machine string, s scenario) (results []result, err error) {
	if machine == "noisy" {
		defer startNeighbour()()
	}
	runs := c.runsOf(s)
	for i := range runs[whetTool] {
		seed := uint64(len(results))
		if err := lab.change(s.knobs, seed); err != nil {
			return results, err
		}
		for _, t := range []tool{whetTool, interleavedTool, plainTool, hyperfineTool} {
			if (i+1)*runs[t]/runs[whetTool] == i*runs[t]/runs[whetTool] {
				continue
			}
			r, err := lab.measure(ctx, t, s, seed)
			if err != nil {
				return results, err
			}
			r.machine, r.scenario = machine, s.name
			results = append(results, r)
			log.Print(r)
		}
	}
	return results, nil
}
