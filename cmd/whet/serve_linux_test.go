package main

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestServeRecoversFromAFullDisk(t *testing.T) {
	place := t.TempDir()
	s := startServer(t, nil, "--data", place)
	var usual unix.Rlimit
	must(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, nil, &usual))
	must(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 2 << 20, Max: usual.Max}, nil))
	n, status := int64(0), http.StatusOK
	for status == http.StatusOK && n < 10_000 {
		n++
		status = s.upload(n)
	}
	if status != http.StatusServiceUnavailable || n == 1 {
		t.Fatalf("upload %d got %d", n, status)
	}
	must(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &usual, nil))
	if status := s.upload(n); status != http.StatusOK {
		t.Errorf("with room again, the upload got %d", status)
	}
	if s.kill(); storedProfiles(t, place) != n || !strings.Contains(s.log.String(), "the storage failed") {
		t.Errorf("%d of %d profiles are stored, and the log is:\n%s", storedProfiles(t, place), n, &s.log)
	}
}

func TestServeStatesItsDefaultsAndEndsWellOnASignal(t *testing.T) {
	home := t.TempDir()
	s := startServer(t, []string{"HOME=" + home})
	must(t, s.Process.Signal(unix.SIGTERM))
	must(t, s.Wait())
	for _, want := range []string{filepath.Join(home, ".local/share/whet/whet.db"), "Retention: 30 days", "10s in every 1m0s"} {
		if !strings.Contains(s.log.String(), want) {
			t.Errorf("no %q in:\n%s", want, &s.log)
		}
	}
}
