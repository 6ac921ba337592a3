//go:build !postgres

package store

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// docs/storage.md gives this statement.
func TestABackupFinishesAndOpensWhileUploadsGoOn(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.upload(0, cpuTypes, "before 1 1"))
	done := make(chan struct{})
	var uploads sync.WaitGroup
	uploads.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				if _, err := s.Add(t.Context(), c.upload(time.Hour, cpuTypes, "during 1 1")); err != nil {
					t.Error(err)
				}
			}
		}
	})
	other, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: filepath.ToSlash(s.Name())}).String())
	c.must(err)
	defer other.Close()
	c.place = t.TempDir()
	_, err = other.ExecContext(t.Context(), `VACUUM INTO $1`, filepath.Join(c.place, "whet.db"))
	close(done)
	uploads.Wait()
	c.must(err)
	c.want(c.start(), Selection{To: midnight().Add(time.Hour)}, "before:1")
}
