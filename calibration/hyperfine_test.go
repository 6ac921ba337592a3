package main

import (
	"strings"
	"testing"
	"time"
)

func TestHyperfineNeedsAClearChangePastTheThreshold(t *testing.T) {
	base := []float64{1.002, 1, 1.004, 1.001, 1.003}
	for want, head := range map[string][]float64{
		"worse":  {1.032, 1.03, 1.5, 1.031, 1.033},
		"better": {0.97, 0.971, 0.972, 0.973, 0.974},
		"none":   {1.012, 1.01, 1.014, 1.011, 1.013},
	} {
		if got := judgeTimes(base, head).Verdict; got != want {
			t.Errorf("%v is %s, want %s", head, got, want)
		}
	}
	if got := judgeTimes(base, []float64{0.9, 1.1, 1.05, 0.95, 1.2}).Verdict; got != "none" {
		t.Errorf("noise is %s", got)
	}
}

func TestWhetIsSetBesideTheFewestRunsThatFindAsMuch(t *testing.T) {
	on := func(name, outcome string, seconds float64) verdict {
		return verdict{Name: name, Unit: timeUnit, Verdict: outcome, Seconds: seconds}
	}
	got := commandTables([]result{
		{machine: "quiet", scenario: "20ms-small", tool: whetTool, took: 3 * time.Second, verdicts: []verdict{on("./cmd/work", "worse", 1)}},
		{machine: "quiet", scenario: "20ms-small", tool: hyperfineTool, building: 2 * time.Second, verdicts: []verdict{
			on("5 runs", "none", 2), on("10 runs", "worse", 4), on("20 runs", "worse", 8),
		}},
	})
	if want := "| 20ms | quiet | 0.25, or 0.50 with builds, against 10 runs |"; !strings.Contains(got, want) {
		t.Errorf("%q is not in:\n%s", want, got)
	}
}
