package collect

import (
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// A refusal is an error that is the client's fault, with its status.
type refusal struct {
	error
	status int
}

func (r refusal) Unwrap() error { return r.error }

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

func invalid(format string, args ...any) error { return refuse(http.StatusBadRequest, format, args...) }

// statusOf gives 5xx only where trying again can help, since relays retry those, and 429.
func statusOf(err error) int {
	r, isRefusal := errors.AsType[refusal](err)
	switch {
	case errors.Is(err, prof.ErrTooLarge):
		return http.StatusRequestEntityTooLarge
	case isRefusal:
		return r.status
	case errors.Is(err, store.ErrInvalid):
		return http.StatusBadRequest
	case errors.Is(err, store.ErrLimit):
		return http.StatusUnprocessableEntity
	}
	return http.StatusServiceUnavailable
}

// fail logs refusals too, as most clients are silent about them. The cause of the
// server's own faults is only logged.
func (c *Collector) fail(w http.ResponseWriter, r *http.Request, err error) {
	status := statusOf(err)
	if status < http.StatusInternalServerError {
		c.log.warn(fmt.Sprint("refused a request with ", status),
			"path", r.URL.Path, "client", r.RemoteAddr, "error", err)
		http.Error(w, err.Error(), status)
		return
	}
	if r.Context().Err() == nil {
		c.log.warn("the storage failed", "path", r.URL.Path, "error", err)
	}
	w.Header().Set("Retry-After", "5")
	http.Error(w, "the server's storage is failing, and its log says why; try again later", status)
}

// A quietLog writes each message only a few times a minute, so that a fleet
// can't fill the disk with one fault.
type quietLog struct {
	out *slog.Logger

	mu      sync.Mutex
	since   time.Time
	written map[string]int
}

// maxRepeats, in a minute, is enough to show that several clients have a fault.
const maxRepeats = 5

func newQuietLog(out *slog.Logger) *quietLog { return &quietLog{out: out, written: map[string]int{}} }

// warn takes one of a few messages, and attributes as slog does.
func (l *quietLog) warn(message string, attributes ...any) {
	l.mu.Lock()
	if time.Since(l.since) > time.Minute {
		l.since = time.Now()
		clear(l.written)
	}
	l.written[message]++
	count := l.written[message]
	l.mu.Unlock()
	if count == maxRepeats {
		attributes = append(attributes, "note", "more like this are left out for up to a minute")
	}
	if count <= maxRepeats {
		l.out.Warn(message, attributes...)
	}
}

func (l *quietLog) forServer() *log.Logger { return log.New(l, "", 0) }

func (l *quietLog) Write(line []byte) (int, error) {
	l.warn("a connection failed", "error", strings.TrimSpace(string(line)))
	return len(line), nil
}
