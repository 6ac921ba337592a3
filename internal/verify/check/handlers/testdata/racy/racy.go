package racy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand"
	"net/http"
	"sort"
	"sync"

	"github.com/whet/whet/internal/verify/check/handlers/testdata/store"
)

type totals struct {
	hits   int
	byPath map[string]int
}

var (
	count  int
	cache  map[string]string
	log    []string
	buf    bytes.Buffer
	stats  totals
	shared = &totals{}
	random = rand.New(rand.NewSource(1))
	mu     sync.RWMutex
	site   = &server{}
)

func Direct(w http.ResponseWriter, r *http.Request) {
	count++ // want count
	if cache == nil {
		cache = map[string]string{} // want cache
	}
	cache[r.URL.Path] = ""                 // want cache
	delete(cache, "")                      // want cache
	log = append(log, r.URL.Path)          // want log
	sort.Strings(log)                      // want log
	stats.byPath[r.URL.Path]++             // want stats
	buf.Reset()                            // want buf
	fmt.Fprintf(&buf, "%d", 1)             // want buf
	_ = random.Intn(2)                     // want random
	json.NewDecoder(r.Body).Decode(&stats) // want stats
	store.Hits++                           // want Hits
}

func Aliases(w http.ResponseWriter, r *http.Request) {
	p, copied, b := &stats, stats, &buf
	p.hits++              // want stats
	copied.byPath[""] = 1 // want stats
	b.WriteString("")     // want buf
}

func Helpers(w http.ResponseWriter, r *http.Request) {
	shared.add()
	bump(&count)
	recurse(3)
	store.Put("")
	local := func() { count-- } // want count
	local()
	go func() { count = 0 }() // want count
}

func (t *totals) add() { t.hits++ } // want shared
func bump(n *int)      { *n++ }     // want count

func recurse(n int) {
	if count = n; n > 0 { // want count
		recurse(n - 1)
	}
}

func BadLocks(w http.ResponseWriter, r *http.Request) {
	mu.RLock()
	cache[""] = "" // want cache read-locked
	mu.RUnlock()
	mu.Lock()
	mu.Unlock()
	count++ // want count
	if r.Method == "POST" {
		mu.Lock()
		defer mu.Unlock()
		return
	}
	select {
	case <-r.Context().Done():
	default:
	}
	count++ // want count
}

func Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() { count += 2 }() // want count
		next.ServeHTTP(w, r)
	})
}

type server struct{ served int }

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	count++    // want count
	s.served++ // want site
}

func init() { http.Handle("/", site) }
