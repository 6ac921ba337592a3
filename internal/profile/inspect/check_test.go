package inspect

import (
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/profile/prof/proftest"
)

func TestFiltersThatLeaveNothingOfASideAreAnError(t *testing.T) {
	r := Request{
		Base:    []string{writeProfile(t, proftest.Encode(t, cpuType, time.Second, "main;slow 100"))},
		Sources: []string{writeProfile(t, proftest.Encode(t, cpuType, time.Second, "main;renamed 100"))},
	}
	for want, q := range map[string]prof.Query{
		"match samples of the base and none of": {Focus: "slow"},
		"match no sample of the base":           {Ignore: "slow"},
		"--show-from absent matches no func":    {ShowFrom: "absent"},
		"has no text labels":                    {Labels: []string{"route=a"}},
	} {
		if _, err := overviewOf(t, r, q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", q, err, want)
		}
	}
	if o, err := overviewOf(t, r, prof.Query{Focus: "main", Hide: "absent"}); err != nil || o.Kept != 100 || o.Base.Kept != 100 {
		t.Errorf("got %+v, %v", o, err)
	}
}
