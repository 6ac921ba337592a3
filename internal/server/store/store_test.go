// These tests are the conformance suite: with -tags postgres they run on PostgreSQL.

package store

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

func TestCountersAreSummedAveragedOrDividedByWork(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	busy, idle, pushed := c.upload(0, cpuTypes, "main;f 3 300"), c.upload(time.Minute, cpuTypes, "main;f 1 100"), c.upload(time.Hour, cpuTypes, "main;g 2 200")
	busy.Work, busy.Counted, idle.Counted, pushed.Duration = 50, true, true, 0
	c.add(s, busy, idle, pushed)
	c.want(s, Selection{}, "f:400 g:200")
	c.want(s, Selection{Sample: "samples", Mode: Mean, To: midnight().Add(time.Hour)}, "f:2")
	c.want(s, Selection{Mode: Rate}, "f:20")
	c.want(s, Selection{Mode: PerRequest}, "f:8")
	c.want(s, Selection{Mode: PerRequest, From: midnight().Add(time.Second)}, "")
	c.want(s, Selection{Heaviest: 50}, "f:300 g:200")
	c.want(s, Selection{Heaviest: 1}, "f:300")

	singles, count, err := s.Singles(t.Context(), Selection{Service: "shop"}, Listing{Limit: 2})
	c.must(err)
	if count != 3 || len(singles) != 2 || singles[1].Total != 100 || !singles[1].Start.Equal(idle.Start) {
		t.Fatalf("singles = %+v of %d", singles, count)
	}
	c.want(s, Selection{Profile: singles[1].ID}, "f:100")
}

func TestGaugesAreAveragedOverTimeAndAddedOverInstances(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	for _, u := range []struct {
		instance string
		seconds  time.Duration
		inUse    int
	}{{"a", 0, 100}, {"a", 15, 200}, {"a", 30, 600}, {"b", 5, 50}, {"restarted", 60, 250}} {
		upload := c.upload(u.seconds*time.Second, heapTypes, fmt.Sprint("f 10 ", u.inUse))
		upload.Instance = u.instance
		c.add(s, upload)
	}
	for range 2 {
		c.want(s, Selection{Sample: "inuse_space", To: midnight().Add(time.Minute)}, "f:350")
		c.want(s, Selection{Sample: "inuse_space"}, "f:300")
		c.want(s, Selection{Sample: "inuse_space", Mode: Mean}, "f:200")
		c.want(s, Selection{Sample: "inuse_space", Instance: "b"}, "f:50")
		c.want(s, Selection{Sample: "alloc_space"}, "f:50")
		c.wait(48 * time.Hour)
		c.maintain(s)
	}
}

func TestGaugesThatComeInTurnsGiveOneInstanceThroughARollout(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	send := func(at time.Duration, version, instance string, inUse int) {
		u := c.upload(at, heapTypes, fmt.Sprint("f 1 ", inUse))
		u.Labels, u.Instance, u.InTurns = map[string]string{"version": version}, instance, true
		c.add(s, u)
	}
	send(0, "1", "a", 100)
	send(time.Minute, "1", "b", 100)
	for i := range 8 {
		send(time.Minute, "2", fmt.Sprint(i), 40)
	}
	send(2*time.Minute, "2", "0", 80)
	for range 2 {
		c.want(s, Selection{Sample: "inuse_space"}, "f:80")
		c.want(s, Selection{Sample: "inuse_space", Labels: map[string]string{"version": "2"}}, "f:60")
		c.wait(48 * time.Hour)
		c.maintain(s)
	}
}

func TestAGaugeIsAveragedWhateverItCameWith(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	alone, counted, timed := c.upload(0, "inuse_space/bytes", "f 10"), c.upload(time.Second, heapTypes, "f 7 20"), c.upload(2*time.Second, heapTypes, "f 1 60")
	alone.Duration, counted.Counted = 0, true
	c.add(s, alone, counted, timed)
	c.want(s, Selection{Sample: "inuse_space"}, "f:30")
	singles, _, err := s.Singles(t.Context(), Selection{Service: "shop", Sample: "alloc_space"}, Listing{HeaviestFirst: true, Limit: 1})
	c.must(err)
	c.want(s, Selection{Sample: "inuse_space", Profile: singles[0].ID}, "f:20")
}

func TestServiceListsItsTypesAndLatestVersionFirst(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	for i, kind := range []prof.Kind{prof.Mutex, prof.Block} {
		u := c.upload(time.Duration(i)*time.Hour, "delay/nanoseconds", string(kind)+" 5")
		u.Kind, u.Labels = kind, map[string]string{"version": fmt.Sprint("'v", i, "\x00")}
		c.add(s, u)
	}
	c.want(s, Selection{Sample: "mutex_delay"}, "mutex:5")
	c.want(s, Selection{Sample: "block_delay", Labels: map[string]string{"version": "'v1\x00", "zone": ""}}, "block:5")
	service, err := s.Service(t.Context(), "shop")
	c.must(err)
	if len(service.Samples) != 2 || service.Labels["version"][0].Value != "'v1\x00" || service.Last.Sub(service.First) != time.Hour {
		t.Errorf("service = %+v", service)
	}
	for want, sel := range map[string]Selection{`named "\x00"`: {Service: "\x00"}, "there are mutex_delay, block_delay": {Service: "shop", Sample: "cpu"}} {
		if _, _, err := s.Profile(t.Context(), sel); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func TestConcurrentRetriesOnTwoServersCountOnce(t *testing.T) {
	c := newCluster(t)
	servers := []*Store{c.start(), c.start()}
	var group sync.WaitGroup
	var stored atomic.Int64
	for i := range 40 {
		u := c.upload(time.Duration(i)*time.Second, cpuTypes, fmt.Sprintf("main;new%d;f 1 10", i))
		for retry := range 3 {
			group.Go(func() {
				receipt, err := servers[retry%2].Add(t.Context(), u)
				if _, _, queryErr := servers[i%2].Profile(t.Context(), Selection{Service: "shop"}); err != nil || queryErr != nil {
					t.Error(err, queryErr)
				}
				if receipt.Added {
					stored.Add(1)
				}
			})
		}
	}
	group.Wait()
	if stored.Load() != 40 {
		t.Errorf("%d uploads were added, want 40", stored.Load())
	}
	for _, s := range append(servers, c.start()) {
		c.want(s, Selection{}, "f:400")
	}
}

func TestAFailedWriteLeavesNoTrace(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	rename := func(from, to string) {
		c.must(s.db.write(t.Context(), func(t tx) error { return t.exec(`ALTER TABLE ` + from + ` RENAME TO ` + to) }))
	}
	c.add(s, c.upload(0, cpuTypes, "f 1 1"))
	rename("whet_counts", "away")
	lost := c.upload(0, cpuTypes, "lost 1 2")
	if _, err := s.Add(t.Context(), lost); err == nil {
		t.Fatal("the upload was stored without its counts")
	}
	rename("away", "whet_counts")
	c.add(c.start(), c.upload(0, cpuTypes, "g 1 3"))
	c.add(s, lost)
	c.want(s, Selection{}, "f:1 g:3 lost:2")
	c.want(c.start(), Selection{}, "f:1 g:3 lost:2")
}

// So it goes when PostgreSQL fails over to a replica that was behind.
func TestStacksThatTheDatabaseLostAreNotTakenFromACache(t *testing.T) {
	c := newCluster(t)
	s, other := c.start(), c.start()
	c.add(s, c.upload(0, cpuTypes, "f 1 1"))
	write := func(statements string) {
		c.must(s.db.write(t.Context(), func(t tx) error { return t.exec(statements) }))
	}
	write(`CREATE TABLE replica AS SELECT * FROM whet_dictionaries`)
	c.add(s, c.upload(0, cpuTypes, "lost 1 2"))
	write(`DELETE FROM whet_dictionaries; INSERT INTO whet_dictionaries SELECT * FROM replica; DELETE FROM whet_chunks WHERE number > 0;
		DELETE FROM whet_profiles WHERE id > 1; DELETE FROM whet_counts WHERE profile > 1`)
	c.add(other, c.upload(0, cpuTypes, "g 1 3"))
	c.want(s, Selection{}, "f:1 g:3")
}

func TestOneTurnAPeriodAcrossServers(t *testing.T) {
	c := newCluster(t)
	servers := []*Store{c.start(), c.start()}
	for _, step := range []struct {
		wait  time.Duration
		eager bool
		want  int64
	}{{0, false, 1}, {9 * time.Second, true, 0}, {time.Second, false, 0}, {0, true, 1}, {59 * time.Second, false, 0}, {time.Second, false, 1}} {
		c.wait(step.wait)
		var granted atomic.Int64
		var group sync.WaitGroup
		for i := range 10 {
			group.Go(func() {
				turn, err := servers[i%2].TakeTurn(t.Context(), TurnRequest{Deployment: "shop", Duration: 10 * time.Second, Period: time.Minute, Eager: step.eager})
				if err != nil || !turn.Next.After(servers[0].now()) {
					t.Error(turn, err)
				}
				if turn.Granted {
					granted.Add(1)
				}
			})
		}
		if group.Wait(); granted.Load() != step.want {
			t.Errorf("%+v: %d turns were granted", step, granted.Load())
		}
	}
}

func TestMigrationsAreWholeAndANewerSchemaIsRefused(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.upload(0, cpuTypes, "f 1 1"))
	step := migration{statements: `ALTER TABLE whet_profiles ADD COLUMN note TEXT;`}
	if err := s.db.migrate(t.Context(), append(migrations(), step, migration{statements: `NOT SQL;`})); err == nil {
		t.Error("a bad step passed")
	}
	c.want(c.start(), Selection{}, "f:1")
	c.must(s.db.migrate(t.Context(), append(migrations(), step)))
	c.want(s, Selection{}, "f:1")
	if _, err := Open(t.Context(), c.place); err == nil || !strings.Contains(err.Error(), "run a newer whet") {
		t.Errorf("error = %v", err)
	}
}

func TestPasswordsStayOutOfErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, place := range []string{
		"postgres://u:se/cret@db/x", "postgres://u:123/secret@db/x", "postgres://u:secret@db/x?sslmode=wrong", "postgres://u:%secret@db/x",
		"mysql://u:secret@db/x", "postgres:/u:secret@db/x", "host=db password=secret",
	} {
		if _, err := openDatabase(t.Context(), place); err == nil || strings.Contains(err.Error(), "cret") {
			t.Errorf("%s: error = %v", place, err)
		}
	}
}
