package collect

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/server/store"
	"github.com/whet/whet/internal/server/store/storetest"
)

func TestLevelsAreAveragedAndAmountsAddedWhateverTheyAreCalled(t *testing.T) {
	const level, amount = 10, 30 // of three uploads of 10
	s, start := serve(t, storetest.Place(t), Options{}), time.Now().Add(-time.Hour).Unix()
	for i, test := range []struct {
		types, params, config string
		want                  map[string]float64
	}{
		{types: "objects count space bytes", want: map[string]float64{"inuse_objects": level, "inuse_space": level}},
		{types: "inuse-objects count inuse-space bytes", want: map[string]float64{"inuse_objects": level, "inuse_space": level}},
		{types: "heap-live-samples count heap-live-size bytes", want: map[string]float64{"inuse_objects": level, "inuse_space": level}},
		{types: "cpu-time nanoseconds heap-space bytes", want: map[string]float64{"cpu": amount, "inuse_space": level}},
		{types: "alloc_samples count alloc-size bytes", want: map[string]float64{"alloc_objects": amount, "alloc_space": amount}},
		{types: "objects count rows count", want: map[string]float64{"objects": amount}},
		{types: "space bytes inuse_space bytes", want: map[string]float64{"space": amount, "inuse_space": level}},
		{types: "objects count space bytes", config: `{"space": {"aggregation": "sum"}}`, want: map[string]float64{"space": amount}},
		{types: "objects count space bytes", config: `{"space": {"display-name": "alloc_space"}}`, want: map[string]float64{"alloc_space": amount}},
		{types: "open count opened count", config: `{"open": {"aggregation": "average"}}`, want: map[string]float64{"open": level, "opened": amount}},
		{types: "open count alloc_space bytes", params: "&aggregationType=average", want: map[string]float64{"open": level, "alloc_space": amount}},
	} {
		service, data := fmt.Sprint("case", i), string(gzipped(test.types, values{"f": {10, 10}}))
		for minute := range int64(3) {
			from := start + 60*minute
			s.uploadForm(fmt.Sprintf("name=%s&from=%d&until=%d%s", service, from, from+10, test.params), "profile", data, "sample_type_config", test.config)
		}
		for sample, want := range test.want {
			s.expect(store.Selection{Service: service, Sample: sample}, map[string]float64{"f": want})
		}
	}
}

func TestOnlyWhatIsCumulativeIsTakenSinceTheProfileBefore(t *testing.T) {
	const types, config = "open count opened count", `{"open": {"aggregation": "average"}, "opened": {"cumulative": true}}`
	s, first := serve(t, storetest.Place(t), Options{}), string(gzipped(types, values{"f": {8, 100}}))
	if reply := s.uploadForm("name=shop&from=100&until=110", "profile", first, "sample_type_config", config); !strings.Contains(reply, `"left_out":["opened"]`) {
		t.Errorf("the reply is %s", reply)
	}
	s.uploadForm("name=shop&from=110&until=120", "profile", string(gzipped(types, values{"f": {4, 130}})), "prev_profile", first, "sample_type_config", config)
	s.expect(store.Selection{Service: "shop", Sample: "opened"}, map[string]float64{"f": 30})
	s.expect(store.Selection{Service: "shop", Sample: "open"}, map[string]float64{"f": 6})
}
