// Calibration measures how often whet's verdicts are right, and how soon they
// come, beside benchstat. It prints the first tables of docs/figures.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
)

// A scenario is a known change, and the benchmarks that it is measured on.
type scenario struct {
	name  string
	bench string
	knobs knobs
}

const ordinary = "Computing|Allocating|Parallel"

var scenarios = []scenario{
	{"unrelated", ordinary, knobs{computing: 100, others: 100}},
	{"harmless", ordinary, knobs{computing: 100, others: 100, restated: true}},
	{"small", ordinary, knobs{computing: 103, others: 110}},
	{"smaller", "Allocating|Parallel", knobs{computing: 100, others: 105}},
	{"hidden", "Hidden", knobs{computing: 100, others: 100, hidden: true}},
	{"rare", "Rare", knobs{computing: 100, others: 100, hidden: true}},
}

type config struct {
	whet                      string
	machines, scenarios       []string
	nullRuns, runs, rivalRuns int
	plainRuns                 int
}

func main() {
	log.SetFlags(0)
	var c config
	machines := flag.String("machines", "quiet,noisy", "where to measure")
	only := flag.String("scenarios", "unrelated,harmless,small,smaller,hidden,rare", "what to measure")
	flag.StringVar(&c.whet, "whet", "", "the binary to measure (default: build ../cmd/whet)")
	flag.IntVar(&c.nullRuns, "null-runs", 34, "runs of whet where only unrelated code differs, of 9 comparisons each")
	flag.IntVar(&c.runs, "runs", 10, "runs of whet for each other scenario")
	flag.IntVar(&c.rivalRuns, "interleaved-runs", 2, "runs of interleaved benchstat for each scenario")
	flag.IntVar(&c.plainRuns, "plain-runs", 1, "runs of plain benchstat where only unrelated code differs, of 4 minutes each")
	flag.Parse()
	c.machines, c.scenarios = strings.Split(*machines, ","), strings.Split(*only, ",")

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	results, err := c.run(ctx)
	stop()
	fmt.Print(tables(results))
	if err != nil {
		log.Fatal(err)
	}
}

func (c config) run(ctx context.Context) (results []result, err error) {
	lab, err := newLab(ctx, c.whet)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(lab.dir)
	for _, machine := range c.machines {
		for _, s := range scenarios {
			if !slices.Contains(c.scenarios, s.name) {
				continue
			}
			found, err := c.runScenario(ctx, lab, machine, s)
			if results = append(results, found...); err != nil {
				return results, err
			}
		}
	}
	return results, nil
}

// runScenario spreads the rivals' runs among whet's, so that all see the same machine.
func (c config) runScenario(ctx context.Context, lab *lab, machine string, s scenario) (results []result, err error) {
	if machine == "noisy" {
		defer startNeighbour()()
	}
	runs := map[tool]int{whetTool: c.runs, interleavedTool: c.rivalRuns}
	if s.name == "unrelated" {
		runs[whetTool], runs[plainTool] = c.nullRuns, c.plainRuns
	}
	for i := range runs[whetTool] {
		if err := lab.change(s.knobs, uint64(len(results))); err != nil {
			return results, err
		}
		for _, t := range []tool{whetTool, interleavedTool, plainTool} {
			if (i+1)*runs[t]/runs[whetTool] == i*runs[t]/runs[whetTool] {
				continue
			}
			r, err := lab.measure(ctx, t, s.bench)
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
