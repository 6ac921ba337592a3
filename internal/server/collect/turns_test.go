package collect

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/whet/whet/internal/server/store"
)

// simulate starts a fleet at once, and returns each instance's turns and the asks of all.
func simulate(instances, periods int) (turns []int, asks int) {
	s, random := schedule{"shop", time.Minute, 10 * time.Second}, rand.New(rand.NewPCG(1, 2))
	askers, next := slices.Repeat([]standing{{isNew: true}}, instances), make([]time.Duration, instances)
	turns = make([]int, instances)
	var turn store.Turn
	for ; slices.Min(next) < time.Duration(periods)*s.period; asks++ {
		i := slices.Index(next, slices.Min(next))
		now := time.Unix(0, int64(next[i]))
		request := s.request(now, askers[i].isEager())
		if turn.Granted = !now.Before(turn.Next) || request.Eager && !now.Before(turn.Ends); turn.Granted {
			turn.Ends, turn.Next = now.Add(request.Duration), request.Next
		}
		next[i] += time.Duration(s.answer(turn, askers[i], now, random.Float64).WaitMillis) * time.Millisecond
		if askers[i].refusals++; turn.Granted {
			askers[i], turns[i] = standing{}, turns[i]+1
		}
	}
	return turns, asks
}

func TestAnyFleetGetsATurnAPeriodAndSharesThem(t *testing.T) {
	const periods = 2000
	for _, instances := range []int{1, 2, 3, 10, 30} {
		turns, _ := simulate(instances, periods)
		total := 0
		for _, count := range turns {
			total += count
		}
		if total < periods || total > periods+2 || slices.Min(turns) < total/instances/2 {
			t.Errorf("%d instances had %d turns: %v", instances, total, turns)
		}
	}
}

func TestALargeFleetAsksSeldom(t *testing.T) {
	const instances, periods = 1000, 100
	turns, asks := simulate(instances, periods)
	profiled := len(slices.DeleteFunc(turns, func(count int) bool { return count == 0 }))
	if asks > instances*periods/3 || profiled < periods*0.7 || profiled > periods+2 {
		t.Errorf("%d asks, and %d instances had a turn", asks, profiled)
	}
}
