package web

import (
	"reflect"
	"sync"
	"time"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/server/store"
)

// snapshotLife is how long the memory of a snapshot is held.
const snapshotLife = 30 * time.Second

// A snapshot lets the requests of one page share the profiles that the first of
// them combined, so that they are cheap and agree. The page makes up a new name
// whenever it loads, refreshes or chooses, and other clients give none. So no
// query is answered from before it was first asked.
type snapshot struct {
	mu      sync.Mutex
	key     snapshotKey
	subject *inspect.Subject
	expiry  *time.Timer
}

type snapshotKey struct {
	name string
	head store.Selection
	base *store.Selection
}

// get holds one subject at most, and lets go of it before it combines another.
func (s *snapshot) get(key snapshotKey, combine func() (*inspect.Subject, error)) (*inspect.Subject, error) {
	if subject := s.find(key); subject != nil {
		return subject, nil
	}
	s.drop()
	subject, err := combine()
	if err == nil && key.name != "" {
		s.keep(key, subject)
	}
	return subject, err
}

func (s *snapshot) find(key snapshotKey) *inspect.Subject {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !reflect.DeepEqual(s.key, key) {
		return nil
	}
	return s.subject
}

func (s *snapshot) keep(key snapshotKey, subject *inspect.Subject) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.key, s.subject = key, subject
	if s.expiry == nil {
		s.expiry = time.AfterFunc(snapshotLife, s.drop)
	}
	s.expiry.Reset(snapshotLife)
}

func (s *snapshot) drop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subject = nil
}
