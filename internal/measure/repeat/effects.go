package repeat

import (
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/whet/whet/internal/gocode/driver"
)

// A watcher tells which of one process's effects reach beyond it and the scratch folder.
type watcher struct {
	scratch   string          // with its links resolved
	listeners map[string]bool // by [endpoint]
	// linksC tells the user's C code from that of the standard library, which only looks up names.
	linksC func() bool
}

func newWatcher(scratch string, linksC func() bool) *watcher {
	return &watcher{scratch: resolved(scratch), listeners: map[string]bool{}, linksC: sync.OnceValue(linksC)}
}

// judge returns the refusal for the first effect that reaches outside, or nil. It must be
// given all the process's effects, in order.
func (w *watcher) judge(effects []driver.Effect, o driver.Observation) (first *Refusal) {
	for _, effect := range slices.Compact(effects) {
		if refusal := w.judgeOne(effect); first == nil {
			first = refusal
		}
	}
	switch {
	case first != nil:
	case o.LeftTimer:
		return &Refusal{Reason: LeavesTimer}
	case o.CallsC && w.linksC():
		return &Refusal{Reason: CallsC}
	}
	return first
}

func (w *watcher) judgeOne(e driver.Effect) *Refusal {
	switch e.Kind {
	case driver.Starts:
		return &Refusal{StartsProgram, filepath.Base(e.Target)}
	case driver.Writes:
		if !isDevice(e.Target) && !w.isInside(e.Target) {
			return &Refusal{WritesOutside, resolved(e.Target)}
		}
	case driver.Listens:
		w.listeners[endpoint(e.Target)] = true
	case driver.Connects:
		if !w.listeners[endpoint(e.Target)] {
			return &Refusal{Connects, e.Target}
		}
	}
	return nil
}

// isDevice knows the files that keep nothing, or pass it to whet.
func isDevice(path string) bool {
	return slices.Contains([]string{"/dev/null", "/dev/stdout", "/dev/stderr"}, path) || filepath.Base(path) == os.DevNull
}

func (w *watcher) isInside(path string) bool {
	rel, err := filepath.Rel(w.scratch, resolved(path))
	return err == nil && filepath.IsLocal(rel)
}

// resolved follows the links in as much of an absolute path as exists.
func resolved(path string) string {
	target, err := filepath.EvalSymlinks(path)
	dir, name := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
	switch {
	case err == nil:
		return target
	case name == "":
		return path
	}
	return filepath.Join(resolved(dir), name)
}

// endpoint is the same for a listener's address and for those by which this machine dials it.
func endpoint(address string) string {
	host, port, err := net.SplitHostPort(address)
	ip, _ := netip.ParseAddr(host)
	isHere := host == "" || ip.IsLoopback() || ip.IsUnspecified()
	if err == nil && isHere {
		return ":" + port
	}
	return address
}
