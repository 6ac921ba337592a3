package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/proc"
)

// A testLog follows the output of one run of a test binary.
type testLog struct {
	ended   map[string]TestStatus
	running map[string]bool // begun, and neither ended nor waiting to run in parallel
	// complete says that the binary got past its last test, and succeeded that it
	// then exited with status 0.
	complete, succeeded bool

	races    string // the detector's reports
	coverage Coverage

	onEvent func()
	partial []byte // of a line
	current string // the test that is printing, or ""
	output  map[string][]byte
}

const (
	// eventMark starts the lines that -test.v=test2json writes for programs to read.
	eventMark = '\x16'
	// longestOutput is what is kept of one test's.
	longestOutput = 1 << 16
	// dumpTime is how long a hung binary gets to print its goroutines.
	dumpTime = time.Second
)

// runBinary runs a package's test binary once.
func (t *Tester) runBinary(ctx context.Context, disk OnDisk, pkg *Package, flags ...string) (*testLog, error) {
	records := t.tree.ws.TempFile("records")
	if err := os.Mkdir(records, 0o700); err != nil {
		return nil, err
	}
	defer os.RemoveAll(records)
	flags = append(flags, "-test.v=test2json", "-test.paniconexit0", fmt.Sprint("-test.short=", t.opts.Short))
	// The race detector would otherwise wait a second at each exit.
	env := []string{fmt.Sprintf(`GORACE=atexit_sleep_ms=0 %s strip_path_prefix="" log_path="%s"`, os.Getenv("GORACE"), filepath.Join(records, "race"))}
	covered, profile := t.opts.Cover[pkg.ImportPath], filepath.Join(records, "cover.out")
	if len(covered) > 0 {
		flags, env = append(flags, "-test.coverprofile="+profile, "-test.gocoverdir="+records), append(env, "GOCOVERDIR="+records)
	}
	cmd := disk.Command(ctx, pkg.Dir, t.binary(ctx, disk, pkg).path, append(flags, t.opts.Args...)...)
	cmd.Env = append(cmd.Env, env...)
	log, err := follow(cmd, t.opts.Patience)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("start the tests of %s: %w", pkg.ImportPath, err))
	}
	log.coverage, _ = readCoverage(profile, covered) // a binary that died wrote none
	raceLogs, _ := fs.Glob(os.DirFS(records), "race.*")
	for _, name := range raceLogs {
		data, _ := os.ReadFile(filepath.Join(records, name))
		log.races += string(data)
	}
	return log, ctx.Err()
}

// follow runs a test binary, and ends it if it goes too long without an event.
func follow(cmd *exec.Cmd, patience time.Duration) (*testLog, error) {
	events := make(chan struct{}, 1)
	log := &testLog{ended: map[string]TestStatus{}, running: map[string]bool{}, output: map[string][]byte{}, onEvent: func() {
		select {
		case events <- struct{}{}:
		default:
		}
	}}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()
	for hung := false; ; {
		select {
		case <-events:
		case <-time.After(patience):
			if hung || proc.DumpStacks(cmd) != nil {
				proc.Kill(cmd)
			}
			hung, patience = true, dumpTime
		case err := <-exited:
			proc.Kill(cmd)
			log.succeeded = err == nil || errors.Is(err, exec.ErrWaitDelay)
			log.keep(log.partial)
			log.blameRunning(hung)
			return log, nil
		}
	}
}

func (l *testLog) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		l.partial = append(l.partial, line...)
		// A test's own output may leave a line open before an event.
		mark := bytes.LastIndexByte(l.partial, eventMark)
		if mark < 0 || len(l.partial)-mark > longestOutput {
			mark = len(l.partial)
		}
		l.keep(l.partial[:mark])
		if l.partial = l.partial[mark:]; bytes.HasSuffix(l.partial, []byte("\n")) {
			l.read(strings.Fields(string(l.partial[1:])))
			l.partial = nil
		}
	}
	return len(data), nil
}

// keep adds to the current test's output. Of one that is too long it keeps the
// start, or else a crash's report.
func (l *testLog) keep(text []byte) {
	kept := l.output[l.current]
	if len(kept) > longestOutput/2 && (bytes.HasPrefix(text, []byte("panic: ")) || bytes.HasPrefix(text, []byte("SIGQUIT: "))) {
		kept = nil
	}
	l.output[l.current] = append(kept, text[:min(len(text), longestOutput-len(kept))]...)
}

func (l *testLog) outputOf(name string) string { return string(l.output[name]) }

// read takes an event such as "=== RUN TestA" or "--- PASS: TestA (0.00s)".
func (l *testLog) read(fields []string) {
	if len(fields) == 1 && (fields[0] == "PASS" || fields[0] == "FAIL") {
		l.complete, l.current = true, ""
	}
	if len(fields) < 3 {
		return
	}
	switch event, name := fields[1], fields[2]; event {
	case "RUN", "CONT":
		l.running[name], l.current, l.complete = true, name, false // a test may run its own binary
	case "NAME":
		l.current = name
		return
	case "PAUSE":
		delete(l.running, name)
	case "PASS:", "SKIP:":
		delete(l.running, name)
		delete(l.output, name)
		l.ended[name], l.current = map[string]TestStatus{"PASS:": Passed, "SKIP:": Skipped}[event], ""
	case "FAIL:":
		delete(l.running, name)
		// A subtest's panic is printed after its parents have failed.
		if l.ended[name] = Failed; !strings.HasPrefix(l.current, name+"/") {
			l.current = name
		}
	default:
		return
	}
	l.onEvent()
}

// blameRunning fails the tests that the binary was in when it died. Where several
// were, and it got past others, they get another run instead.
func (l *testLog) blameRunning(hung bool) {
	running := slices.Collect(maps.Keys(l.running))
	suspects := slices.DeleteFunc(slices.Clone(running), func(name string) bool { return hasSubtest(name, running) })
	// A test that panics reports its own failure.
	if !hung && (len(suspects) > 1 || l.anyFailed()) && len(l.settled()) > 0 {
		return
	}
	for _, name := range running {
		l.ended[name] = Failed
	}
	for _, name := range suspects {
		if hung {
			l.ended[name] = Hung
		}
		if name != l.current {
			l.output[name] = append(l.output[name], l.output[l.current]...)
		}
	}
}

func (l *testLog) anyFailed() bool {
	return slices.Contains(slices.Collect(maps.Values(l.ended)), Failed)
}

// settled returns the tests that need not run again: whole tests that ended well,
// and of those that failed the innermost, since the rest may have more to run.
func (l *testLog) settled() []string {
	names := innermostFailures(l.ended)
	for name, status := range l.ended {
		if status < Failed && !strings.Contains(name, "/") {
			names = append(names, name)
		}
	}
	return names
}

func innermostFailures(statuses map[string]TestStatus) (names []string) {
	parents := map[string]bool{}
	for name, status := range statuses {
		if status < Failed || name == "" {
			continue
		}
		names = append(names, name)
		for i, r := range name {
			if r == '/' {
				parents[name[:i]] = true
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return parents[name] })
}

func hasSubtest(name string, among []string) bool {
	return slices.ContainsFunc(among, func(other string) bool { return strings.HasPrefix(other, name+"/") })
}
