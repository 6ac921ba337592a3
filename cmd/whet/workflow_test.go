package main

import (
	"os"
	"strings"
	"testing"
)

// actionlint checks the workflow's form, and knows nothing of what whet needs.
func TestTheShippedWorkflowSuitsOldGoLinesAndMergeQueues(t *testing.T) {
	workflow, err := os.ReadFile("../../docs/whet-bench.yml")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"go-version: stable", "fetch-depth: 0", "\n  merge_group:", "github.event.merge_group.base_sha"} {
		if !strings.Contains(string(workflow), want) {
			t.Errorf("the workflow lacks %q", want)
		}
	}
}
