package explain

import (
	"testing"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/profile/prof/proftest"
)

func TestTheCollectorIsJudgedOnlyInGoPrograms(t *testing.T) {
	p, err := prof.Parse(proftest.Encode(t, "samples/count cpu/nanoseconds", 0, "main;work 100 1000"))
	if err != nil {
		t.Fatal(err)
	}
	if got := CollectorIn(p); got == nil || got.Share != 0 {
		t.Errorf("in Go: %+v", got)
	}
	inC := p.Revised(prof.Revision{Rename: func(function, _ string) (string, string) { return function, "main.c" }})
	if got := CollectorIn(inC); got != nil {
		t.Errorf("in C: %+v", got)
	}
}
