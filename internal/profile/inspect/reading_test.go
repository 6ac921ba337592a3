package inspect

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/profile/prof/proftest"
)

const cpuType = "cpu/nanoseconds"

func writeProfile(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "p.pprof")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// overviewOf does what top does, up to its table.
func overviewOf(t *testing.T, r Request, q prof.Query) (Overview, error) {
	t.Helper()
	r.Bench, r.Recording, r.Sample = bench.Options{Status: t.Logf}, func(string, time.Duration) {}, q.Sample
	set, err := Open(t.Context(), r)
	if err != nil {
		return Overview{}, err
	}
	defer set.Close()
	if err := set.Check(q); err != nil {
		return Overview{}, err
	}
	view, err := set.Subjects[0].View(q)
	if err != nil {
		return Overview{}, err
	}
	return set.Subjects[0].Overview(view, q), nil
}

func TestOnlyRecordingsOfARunningProgramAreScaled(t *testing.T) {
	short, long := proftest.Encode(t, cpuType, time.Second, "f 100"), proftest.Encode(t, cpuType, 2*time.Second, "f 200")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.RequestURI(), "2") {
			_, _ = w.Write(long)
		} else {
			_, _ = w.Write(short)
		}
	}))
	defer server.Close()
	live := server.URL + "/debug/pprof/profile?seconds="
	for _, c := range []struct {
		base, head string
		want       float64
	}{
		{writeProfile(t, short), writeProfile(t, long), 100},
		{server.URL + "/runs/1.pprof", server.URL + "/runs/2.pprof", 100},
		{writeProfile(t, short), live + "2", 100},
		{live + "1", live + "2", 200},
	} {
		o, err := overviewOf(t, Request{Sources: []string{c.head}, Base: []string{c.base}}, prof.Query{})
		if err != nil {
			t.Fatal(err)
		}
		if noted := strings.Contains(fmt.Sprint(o.Notes), "--normalize window"); o.Base.Total != c.want || noted != (c.want == 100) {
			t.Errorf("%s against %s: the base costs %v, want %v; notes %q", c.head, c.base, o.Base.Total, c.want, o.Notes)
		}
	}
}
