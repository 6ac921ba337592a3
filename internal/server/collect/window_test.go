package collect

import (
	"fmt"
	"testing"
	"time"

	"github.com/whet/whet/internal/server/store"
	"github.com/whet/whet/internal/server/store/storetest"
)

func TestAWindowThatAClientGetsWrongIsTakenFromTheProfile(t *testing.T) {
	s, round := serve(t, storetest.Place(t), Options{}), time.Now().Add(-time.Hour).Truncate(time.Minute)
	at := func(seconds int) time.Time { return round.Add(time.Duration(seconds)*time.Second + 7) }
	longAgo := time.Date(1754, 8, 30, 0, 0, 0, 0, time.UTC)
	for name, test := range map[string]struct {
		from, until time.Time
		own, want   span
	}{
		"flushed after a tick":         {at(3), round, span{at(9), 0}, span{at(3), 6 * time.Second}},
		"flushed in the next period":   {at(-3), round, span{at(9), 0}, span{at(-3), 12 * time.Second}},
		"flushed before any tick":      {round, round, span{at(9), 0}, span{at(9), 0}},
		"flushed with no ticks at all": {longAgo, longAgo, span{at(9), 0}, span{at(9), 0}},
		"backwards, with a duration":   {at(3), round, span{at(4), 5 * time.Second}, span{at(4), 5 * time.Second}},
		"not flushed":                  {at(3), at(18), span{at(19), 0}, span{at(3), 15 * time.Second}},
	} {
		query := fmt.Sprintf("name=shop{case=%x}&spyName=gospy&from=%d&until=%d", name, test.from.UnixNano(), test.until.UnixNano())
		s.upload(query, gzipped(heapTypes, values{"f": {60, 1}}, taken(test.own.start, test.own.duration)))
		sel := store.Selection{
			Service: "shop", Labels: labels{"case": fmt.Sprintf("%x", name)}, Sample: "alloc_space",
			From: test.want.start.Add(-time.Second / 2), To: test.want.start.Add(time.Second / 2),
		}
		if coverage := s.expect(sel, map[string]float64{"f": 60}); coverage.Seconds != test.want.duration.Seconds() {
			t.Errorf("%s: it covers %v s, want %v", name, coverage.Seconds, test.want.duration)
		}
	}
}

func TestAProfileWhoseClockIsNotInNanosecondsIsNotFiledIn1970(t *testing.T) {
	s, began := serve(t, storetest.Place(t), Options{}), time.Now()
	s.upload("name=shop", gzipped(cpuTypes, values{"f": {7}}, taken(time.Unix(0, began.UnixMicro()), time.Second)))
	s.expect(store.Selection{Service: "shop", From: began.Add(-time.Minute), To: began.Add(time.Hour)}, map[string]float64{"f": 7})
}
