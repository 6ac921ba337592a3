package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A showing is how one tool, with one count of runs, did on a command.
type showing struct {
	title           string
	small, harmless []verdict
	whole           []float64 // the seconds of each run with the small change, builds included
}

// showings returns whet's, and then hyperfine's from the fewest runs up.
func showings(results []result, machine string, length time.Duration) (all []showing) {
	index := map[string]int{}
	for _, r := range results {
		change, isOfLength := strings.CutPrefix(r.scenario, length.String()+"-")
		if r.machine != machine || !isOfLength {
			continue
		}
		for _, v := range r.in(timeUnit) {
			title, whole := string(r.tool), r.took.Seconds()
			if r.tool == hyperfineTool {
				title, whole = title+", "+v.Name, r.building.Seconds()+v.Seconds
			}
			if _, ok := index[title]; !ok {
				index[title], all = len(all), append(all, showing{title: title})
			}
			if s := &all[index[title]]; change == "small" {
				s.small, s.whole = append(s.small, v), append(s.whole, whole)
			} else {
				s.harmless = append(s.harmless, v)
			}
		}
	}
	return all
}

func (s showing) found() float64 { return share(s.small, "worse") }

func (s showing) seconds() float64 { return quantile(secondsOf(s.small), 0.5) }

func commandTables(results []result) string {
	var rates, times table
	rates.head("command", "machine", "tool", "+3%: `worse`", "+3%: `same` or `better`", "unchanged: false `better` or `worse`",
		"+3%: median time", "that, with the first builds", "unchanged: median time")
	times.head("command", "machine", "whet's time over hyperfine's for the same rate of detection (target: 0.5)")
	for _, length := range []time.Duration{shortCommand, longCommand} {
		for _, machine := range machines {
			all := showings(results, machine, length)
			for _, s := range all {
				rates.row(length.String(), machine, s.title,
					rate(s.small, "worse"), rate(s.small, "same", "better"), rate(s.harmless, falseChange...),
					medianSeconds(secondsOf(s.small)), medianSeconds(s.whole), medianSeconds(secondsOf(s.harmless)))
			}
			if len(all) > 1 && len(all[0].small) > 0 {
				times.row(length.String(), machine, timeForSameRate(all[0], all[1:]))
			}
		}
	}
	return rates.String() + times.String()
}

// timeForSameRate sets whet beside the fewest runs with which hyperfine finds as much.
func timeForSameRate(whet showing, hyperfine []showing) string {
	if whet.found() == 0 {
		return "whet found none"
	}
	i := slices.IndexFunc(hyperfine, func(s showing) bool { return s.found() >= whet.found() })
	if i < 0 {
		most := hyperfine[len(hyperfine)-1]
		return fmt.Sprintf("under %.2f: with %s it finds less", whet.seconds()/most.seconds(), strings.TrimPrefix(most.title, "hyperfine, "))
	}
	rival := hyperfine[i]
	text := fmt.Sprintf("%.2f, or %.2f with builds, against %s", whet.seconds()/rival.seconds(),
		quantile(whet.whole, 0.5)/quantile(rival.whole, 0.5), strings.TrimPrefix(rival.title, "hyperfine, "))
	if share(rival.harmless, falseChange...) > 0 {
		text += ", whose false verdicts are " + rate(rival.harmless, falseChange...)
	}
	return text
}

func medianSeconds(seconds []float64) string {
	if len(seconds) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f s", quantile(seconds, 0.5))
}
