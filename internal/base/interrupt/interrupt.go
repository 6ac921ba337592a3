// Package interrupt lets Ctrl-C end a read that is waiting on a terminal or a pipe,
// a long output, or a sleep.
package interrupt

import (
	"context"
	"time"
)

// Sleep returns after d, or sooner if ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// Await returns what read does, or the context's error if that comes first. Such
// a read cannot be cancelled, so it is then left to finish on its own.
func Await[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
