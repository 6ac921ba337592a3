package explain

import (
	"testing"

	"github.com/whet/whet/internal/profile/prof"
)

func TestCauseComesFromWhatRanBeneathTheLine(t *testing.T) {
	for want, beneath := range map[string][]prof.Frame{
		"compiles a regexp on each call": {{Function: "runtime.growslice"}, {Function: "regexp.compile"}, {Function: "regexp.MatchString"}},
		"matches a regexp":               {{Function: "regexp.(*Regexp).doExecute"}, {Function: "regexp.MatchString"}},
		"copies into a strings.Builder":  {{Function: "runtime.memmove"}, {Function: "strings.(*Builder).WriteString"}},
		"buffer grows {n}":               {{Function: "runtime.growslice"}, {Function: "strings.(*Builder).WriteString"}},
		"calls zip.Open":                 {{Function: "runtime.growslice"}, {Function: "example.org/zip.Open[...]"}},
		"splits text":                    {{Function: "main.count.SplitSeq.splitSeq.func1", File: "/go/src/strings/iter.go"}},
		"runs its own instructions":      nil,
	} {
		if got := classify(beneath).cause; got != want {
			t.Errorf("%v: got %q, want %q", beneath, got, want)
		}
	}
}

func TestABuffersFirstRoomCountsAsGrowth(t *testing.T) {
	beneath := []prof.Frame{{Function: "runtime.makeslice"}, {Function: "bytes.(*Buffer).grow"}, {Function: "bytes.(*Buffer).Write"}}
	if got := classify(beneath).cause; got != "buffer grows {n}" {
		t.Errorf("got %q", got)
	}
}

func TestRareGrowthIsNotCounted(t *testing.T) {
	for allocs, want := range map[float64]string{0.01: "as it fills", 1: "once an op", 3: "3 times an op"} {
		if got := howOften(allocs, false); got != want {
			t.Errorf("%v: got %q, want %q", allocs, got, want)
		}
	}
}
