package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const days = 24 * time.Hour

// restart starts a server as whet serve does, with a retention or with none.
func (c *cluster) restart(given *time.Duration) (*Store, Retention) {
	c.Helper()
	s := c.start()
	retention, err := s.Retain(c.Context(), given)
	c.must(err)
	c.maintain(s)
	return s, retention
}

func TestRetentionCountsFromTheUploadAndFreesEverything(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.upload(-time.Hour, cpuTypes, "early 1 1"))
	c.wait(DefaultRetention / 2)
	c.add(s, c.upload(-2*time.Hour, cpuTypes, "pushed 1 1"))
	for i, want := range []string{"early:1 pushed:1", "pushed:1"} {
		c.wait(DefaultRetention / 3)
		if dropped := c.maintain(s); dropped.Profiles != int64(i) || i == 1 && !dropped.Last.Equal(midnight()) {
			t.Errorf("dropped %+v, want %d", dropped, i)
		}
		c.want(s, Selection{}, want)
	}
	service, err := s.Service(t.Context(), "shop")
	if c.must(err); !service.Last.Equal(midnight().Add(-2 * time.Hour)) {
		t.Errorf("the last profile is of %v", service.Last)
	}
	c.wait(DefaultRetention)
	c.maintain(s)
	for table := range strings.FieldsSeq("dictionaries chunks streams shapes live folded profiles counts spans") {
		if rows := c.count(s, "whet_"+table); rows > 0 {
			t.Errorf("%d rows are left in %s", rows, table)
		}
	}
	c.add(s, c.upload(0, cpuTypes, "anew 1 1"))
	c.want(c.start(), Selection{}, "anew:1")
}

func TestAForgottenRetentionDropsNothing(t *testing.T) {
	for _, given := range []time.Duration{0, 90 * days} {
		t.Run(given.String(), func(t *testing.T) {
			c := newCluster(t)
			s, _ := c.restart(&given)
			c.add(s, c.upload(0, cpuTypes, "f 1 1"))
			c.wait(60 * days)
			c.maintain(s)
			s, retention := c.restart(nil)
			if c.want(s, Selection{}, "f:1"); retention != (Retention{For: given}) {
				t.Errorf("retention = %+v", retention)
			}
			s, _ = c.restart(new(7 * days))
			if rows := c.count(s, "whet_profiles"); rows != 0 {
				t.Errorf("a shorter retention left %d profiles", rows)
			}
		})
	}
}

func TestARestoredBackupKeepsItsProfilesForTheTimeThatTheyHadLeft(t *testing.T) {
	c := newCluster(t)
	s, _ := c.restart(nil)
	c.add(s, c.upload(0, cpuTypes, "old 1 1"))
	c.wait(20 * days)
	c.maintain(s)
	c.add(s, c.upload(20*days, cpuTypes, "new 1 1"))
	c.wait(400 * days)
	s, retention := c.restart(new(30 * days))
	if c.want(s, Selection{}, "new:1 old:1"); retention.Idle != 400*days {
		t.Errorf("retention = %+v", retention)
	}
	c.wait(11 * days)
	c.maintain(s)
	c.want(s, Selection{}, "new:1")
}

func TestABackupOfSomeHoursAgoKeepsItsProfilesToo(t *testing.T) {
	c := newCluster(t)
	s, _ := c.restart(new(12 * time.Hour))
	c.add(s, c.upload(0, cpuTypes, "f 1 1"))
	c.wait(20 * time.Hour)
	s, _ = c.restart(nil)
	c.want(s, Selection{}, "f:1")
}

func TestAScrubKeepsASampleWhoseValuesCancel(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	for i := range 8 {
		c.add(s, c.upload(time.Duration(i)*time.Minute, cpuTypes, "big 500 500", fmt.Sprint("small ", 1-i%2*2, " ", 1-i%2*2)))
	}
	c.wait(2 * days)
	c.maintain(s)
	c.must(s.db.write(t.Context(), func(t tx) error { return t.exec(`UPDATE whet_dictionaries SET drops = 1`) }))
	c.maintain(s)
	c.want(s, Selection{To: midnight().Add(time.Minute)}, "big:500 small:1")
}

func TestAStoreThatRecordedNoRetentionKeepsEverything(t *testing.T) {
	c := newCluster(t)
	c.restore(1)
	s, retention := c.restart(nil)
	c.wait(400 * days)
	if dropped := c.maintain(s); !retention.Unset || dropped.Profiles > 0 {
		t.Errorf("retention = %+v, and %d were dropped", retention, dropped.Profiles)
	}
	c.want(s, Selection{Sample: "inuse_space"}, "f:3.5 g:7")
}

func TestAnExpiredProfilesLabelsLeaveTheDictionary(t *testing.T) {
	c := newCluster(t)
	s, other := c.start(), c.start()
	c.add(s, c.upload(0, cpuTypes, "main;f 1 1 user=secret", "main;g 1 2 user=kept"))
	c.wait(20 * days)
	c.add(other, c.upload(20*days, cpuTypes, "main;g 1 4 user=kept", "main;h 1 8"))
	c.wait(20 * days)
	c.maintain(s)

	var chunk []byte
	c.must(s.db.read(t.Context(), func(t tx) error { return t.row(`SELECT data FROM whet_chunks`).Scan(&chunk) }))
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(c.place), "*", "whet.db*")) // PostgreSQL has none.
	for _, file := range files {
		data, err := os.ReadFile(file)
		c.must(err)
		chunk = append(chunk, data...)
	}
	if bytes.Contains(chunk, []byte("secret")) || !bytes.Contains(chunk, []byte("kept")) || c.count(s, "whet_chunks") != 1 {
		t.Error("the expired label is still stored, or the other is not")
	}
	c.add(other, c.upload(40*days, cpuTypes, "main;f 1 16 user=secret", "main;g 1 32 user=kept"))
	for _, server := range []*Store{s, other, c.start()} {
		c.want(server, Selection{}, "f:16 g:36 h:8")
	}
}

func TestAScrubKeepsWhatIsUploadedWhileItReads(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.upload(0, cpuTypes, "gone 1 1", "back 1 1"))
	c.wait(20 * days)
	c.add(s, c.upload(20*days, cpuTypes, "kept 1 2"))
	c.wait(20 * days)
	_, err := s.dropExpired(t.Context(), s.now().UnixNano())
	c.must(err)
	sc := scrub{Store: s}
	c.must(s.db.read(t.Context(), sc.begin))
	c.add(s, c.upload(time.Hour, cpuTypes, "back 1 4", "new 1 8"))
	c.must(s.db.write(t.Context(), sc.rewrite))
	c.want(c.start(), Selection{}, "back:4 kept:2 new:8")
}
