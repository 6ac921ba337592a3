package agent

import (
	"context"
	"errors"
	"math/rand"
	"sync"
	"time"
)

const (
	// What may wait for the server, besides the upload that is being tried.
	maxWaitingBytes   = 16 << 20
	maxWaitingUploads = 64

	minBackoff = 500 * time.Millisecond
	maxBackoff = time.Minute
)

// An outbox is a bounded queue of uploads, which drops the oldest.
type outbox struct {
	mu      sync.Mutex
	waiting []upload
	bytes   int

	added  chan struct{}
	closed context.Context // ends once nothing more will be put
	close  context.CancelFunc
}

func newOutbox() *outbox {
	o := &outbox{added: make(chan struct{}, 1)}
	o.closed, o.close = context.WithCancel(context.Background())
	return o
}

// put never blocks, and reports whether everything was kept.
func (o *outbox) put(u upload) (keptAll bool) {
	if u.size() > maxWaitingBytes {
		return false
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waiting, o.bytes = append(o.waiting, u), o.bytes+u.size()
	keptAll = true
	for o.bytes > maxWaitingBytes || len(o.waiting) > maxWaitingUploads {
		o.removeOldest()
		keptAll = false
	}
	select {
	case o.added <- struct{}{}:
	default:
	}
	return keptAll
}

func (o *outbox) removeOldest() upload {
	u := o.waiting[0]
	o.waiting[0] = upload{}
	o.waiting, o.bytes = o.waiting[1:], o.bytes-u.size()
	return u
}

// take waits for the oldest upload. There is none once the outbox is closed and empty.
func (o *outbox) take() (u upload, ok bool) {
	for {
		wasClosed := o.closed.Err() != nil
		if u, ok = o.poll(); ok || wasClosed {
			return u, ok
		}
		select {
		case <-o.added:
		case <-o.closed.Done():
		}
	}
}

func (o *outbox) poll() (upload, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.waiting) == 0 {
		return upload{}, false
	}
	return o.removeOldest(), true
}

func (a *Agent) enqueue(u upload) {
	if !a.outbox.put(u) {
		a.warn("dropped a profile", errors.New("the buffer is full"))
	}
}

// deliver sends uploads in order until the outbox is closed, and then until it
// is empty or the server fails.
func (a *Agent) deliver(ctx context.Context) {
	for {
		if u, ok := a.outbox.take(); !ok || !a.deliverOne(ctx, u) {
			return
		}
	}
}

func (a *Agent) deliverOne(ctx context.Context, u upload) (goOn bool) {
	var retry backoff
	for {
		isLastTry := a.outbox.closed.Err() != nil
		switch err := a.client.send(ctx, u); {
		case err == nil:
			return true
		case isFinal(err):
			a.warn("dropped a profile", err)
			return true
		case isLastTry || ctx.Err() != nil:
			a.warn("stopped with profiles unsent", err)
			return false
		default:
			a.warn("cannot send a profile yet", err)
			sleep(a.outbox.closed, retry.next())
		}
	}
}

// A backoff gives delays that double, with jitter so that a fleet does not return at once.
type backoff struct{ ceiling time.Duration }

func (b *backoff) next() time.Duration {
	b.ceiling = min(max(2*b.ceiling, minBackoff), maxBackoff)
	return b.ceiling/2 + time.Duration(rand.Int63n(int64(b.ceiling/2)))
}
