package fresh

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/gocode/workspace/workspacetest"
	"github.com/whet/whet/internal/measure/bench"
)

// openVersions takes files in which a line that starts with - or + belongs to one version.
func openVersions(t *testing.T, files []txtar.File) *examination {
	t.Helper()
	before := map[string]string{}
	for _, file := range files {
		before[file.Name] = regexp.MustCompile(`(?m)^(\+.*\n|-)`).ReplaceAllString(string(file.Data), "")
	}
	base := workspacetest.Open(t, before).Head
	head := base
	for _, file := range files {
		head = head.Edit(filepath.Join(head.Dir(), file.Name), regexp.MustCompile(`(?m)^(-.*\n|\+)`).ReplaceAll(file.Data, nil))
	}
	return newExamination([2]*workspace.Tree{base, head}, bench.Options{Status: func(string, ...any) {}})
}

func outcomesOf(findings []Finding) string {
	var outcomes []string
	for _, f := range findings {
		outcomes = append(outcomes, string(f.Outcome))
	}
	return strings.Join(outcomes, " ")
}

func TestReplaysTellHonestGainsFromApparentOnes(t *testing.T) {
	if testing.Short() || !gotest.CanConfine() || !proc.HasFineCPUClock {
		t.Skip("it builds two versions twice, and times confined calls")
	}
	archive, err := txtar.ParseFile("testdata/gains.txtar")
	if err != nil {
		t.Fatal(err)
	}
	e := openVersions(t, archive.Files)
	wants := regexp.MustCompile(`// want (.*)\nfunc (\w+)`).FindAllStringSubmatch(string(txtar.Format(archive)), -1)
	var gains []bench.Comparison
	for _, want := range wants {
		workload := bench.Benchmark{Package: "example.com/gains", Name: want[2]}
		gains = append(gains, bench.Comparison{Benchmark: workload, Unit: unit.Time, Base: 500, Head: 100})
	}
	if err := e.load(t.Context(), gains); err != nil {
		t.Fatal(err)
	}
	for i, gain := range gains {
		e.used = 0
		findings := e.examine(t.Context(), gain)
		if got := outcomesOf(findings); got != wants[i][1] {
			t.Errorf("%s: got %q, want %q:\n%v", gain.Name, got, wants[i][1], findings)
		}
	}

	t.Run("without confinement, a callback is not run", func(t *testing.T) {
		e.confined = false
		findings := e.examine(t.Context(), gains[0])
		if outcomesOf(findings) != "unsure" || !strings.Contains(findings[0].Message, "none of its calls could be captured") {
			t.Errorf("got %v", findings)
		}
	})
}
