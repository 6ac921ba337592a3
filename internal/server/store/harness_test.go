package store

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"sync/atomic"
	"testing"
	"time"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/profile/prof/proftest"
	"github.com/whet/whet/internal/server/store/storetest"
)

// A cluster is servers that share a database and a clock.
type cluster struct {
	*testing.T
	place   string
	elapsed atomic.Int64
}

// midnight is where the tests' clock starts.
func midnight() time.Time { return time.Date(2030, 3, 1, 0, 0, 0, 0, time.UTC) }

func newCluster(t *testing.T) *cluster {
	t.Parallel()
	return &cluster{T: t, place: storetest.Place(t)}
}

func (c *cluster) wait(d time.Duration) { c.elapsed.Add(int64(d)) }

func (c *cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *cluster) start() *Store {
	c.Helper()
	s, err := Open(c.Context(), c.place)
	c.must(err)
	s.now = func() time.Time { return midnight().Add(time.Duration(c.elapsed.Load())) }
	c.Cleanup(func() { c.must(s.Close()) })
	return s
}

func (c *cluster) maintain(s *Store) Dropped {
	c.Helper()
	dropped, err := s.Maintain(c.Context())
	c.must(err)
	return dropped
}

const (
	cpuTypes  = "samples/count cpu/nanoseconds"
	heapTypes = "alloc_space/bytes inuse_space/bytes"
)

// upload makes a 10 s profile of "shop" from lines such as "main;f 1 10".
func (c *cluster) upload(at time.Duration, types string, lines ...string) Upload {
	c.Helper()
	parsed, err := prof.Parse(proftest.Encode(c, types, 0, lines...))
	c.must(err)
	return Upload{Service: "shop", Start: midnight().Add(at), Duration: 10 * time.Second, Key: []byte(rand.Text()), Profile: parsed}
}

func (c *cluster) add(s *Store, uploads ...Upload) {
	c.Helper()
	for _, u := range uploads {
		if receipt, err := s.Add(c.Context(), u); err != nil || !receipt.Added {
			c.Fatalf("Add = %v, %v", receipt, err)
		}
	}
}

// selves returns each function's own cost, where it has any.
func (c *cluster) selves(s *Store, sel Selection) map[string]float64 {
	c.Helper()
	sel.Service = cmp.Or(sel.Service, "shop")
	p, _, err := s.Profile(c.Context(), sel)
	c.must(err)
	view, err := prof.NewView(p, nil, prof.Query{})
	c.must(err)
	selves := map[string]float64{}
	for _, row := range view.Top().Functions {
		if row.Self != 0 {
			selves[row.Name] = row.Self
		}
	}
	if !sel.ByFunction {
		sel.ByFunction = true
		if byFunction := c.selves(s, sel); !maps.EqualFunc(selves, byFunction, isClose) {
			c.Errorf("%+v gives %v by function, and %v by line", sel, byFunction, selves)
		}
	}
	return selves
}

func (c *cluster) want(s *Store, sel Selection, want string) {
	c.Helper()
	if got := fmt.Sprint(c.selves(s, sel)); got != "map["+want+"]" {
		c.Errorf("%+v gives %s, want %s", sel, got, want)
	}
}

func (c *cluster) count(s *Store, from string) (rows int) {
	c.Helper()
	c.must(s.db.read(c.Context(), func(t tx) error { return t.row(`SELECT COUNT(*) FROM ` + from).Scan(&rows) }))
	return rows
}
