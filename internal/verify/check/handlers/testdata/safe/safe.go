package safe

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
)

type config struct {
	name string
	tags map[string]bool
	list [2]int
}

type guarded struct {
	sync.Mutex
	n int
}

var (
	count    int
	defaults config
	current  = &config{}
	sessions = map[string]*config{}
	mu       sync.RWMutex
	once     sync.Once
	started  atomic.Bool
	hits     atomic.Int64
	turn     = make(chan bool, 1)
	state    guarded
	pool     sync.Pool
	table    sync.Map
	page     bytes.Buffer
	zero     counter
)

func init() { count = 1 }

func Reset() { count = 0 }

func Locked(w http.ResponseWriter, r *http.Request) {
	mu.Lock()
	if r.Method == "GET" {
		mu.Unlock()
		return
	}
	count++
	bump()
	serveLocked(w, r)
	mu.Unlock()
	state.add()
}

func bump()                                              { count++ }
func serveLocked(w http.ResponseWriter, r *http.Request) { count++ }

func (g *guarded) add() {
	g.Lock()
	defer g.Unlock()
	g.n++
}

func LockedByHelper(w http.ResponseWriter, r *http.Request) {
	withLock(func() { count++ })
	defer lock()()
	defer func() { count++ }()
	count++
}

func withLock(f func()) { defer lock()(); f() }
func lock() func()      { mu.Lock(); return mu.Unlock }

func Tried(w http.ResponseWriter, r *http.Request) {
	if !mu.TryLock() {
		return
	}
	count++
	mu.Unlock()
}

func Once(w http.ResponseWriter, r *http.Request) {
	once.Do(func() { count = 1 })
	once.Do(bump)
	hits.Add(1)
	table.Store(1, 2)
	pool.Get().(*bytes.Buffer).Reset()
	fmt.Fprint(os.Stderr, page.Len(), page.String())
	if started.CompareAndSwap(false, true) {
		count = 2
	}
}

func Channel(w http.ResponseWriter, r *http.Request) {
	turn <- true
	count++
	<-turn
}

func Copies(w http.ResponseWriter, r *http.Request) {
	count := count
	count++
	a, b, c, d, e := defaults, *current, defaults, current, defaults
	a.name, b.name = "", ""
	c.tags = map[string]bool{}
	c.tags[""] = true
	d = &config{}
	d.name = ""
	rename(&e)
	e.rename()
	defaults.with("")
	fill(e.list[:])
	session := sessions[""]
	session.name = ""
}

func rename(c *config)                { c.name = "" }
func (c *config) rename()             { c.name = "" }
func (c config) with(s string) config { c.name = s; return c }
func fill(s []int)                    { s[0] = 1 }

// The variable of this type is never served.
type counter struct{ n int }

func (c *counter) ServeHTTP(w http.ResponseWriter, r *http.Request) { c.n++ }

func oneAtATime(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		next(w, r)
	}
}

func inner(w http.ResponseWriter, r *http.Request) { count++ }

var Handler = oneAtATime(inner)

// Other middleware's lock does not cover this one.
func Bare(w http.ResponseWriter, r *http.Request) {
	count++ // want count
}
