package driver

// This file is whet's end of what a binary that watches tests tells it.

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/proc"
)

// TestsEnv makes the tests of a binary its workloads. WatchEnv also has one that was built
// with [WatchOverlay] report its effects, and give each sample an [Observation].
const (
	TestsEnv = envTests + "=1"
	WatchEnv = envWatch + "=1"
)

// WatchOverlay is like [Overlay], for a binary that tells of its effects and, if it is built
// for coverage, of the code that it runs. It has the standard library rebuilt on first use.
// So that this happens only once, it is [ExactOverlay] too where it can be.
func WatchOverlay(goroot string) (map[string][]byte, error) {
	o, err := watchOverlay(goroot)
	if err == nil {
		_ = o.unpackTinyObjects() // no concern of one that watches
	}
	return o.files, err
}

func watchOverlay(goroot string) (overlay, error) {
	files, err := Overlay(goroot)
	if err != nil {
		return overlay{}, err
	}
	o := overlay{src: filepath.Join(goroot, "src"), files: files}
	// Each call goes on the line of its function's opening brace, and so moves no other.
	const (
		changers = `(?:Mkdir|Remove|RemoveAll|Chmod|Chown|Lchown|Chtimes|Truncate)`
		body     = `[^{\n]*\{`
		function = `(?m)^func `
		method   = function + `\(r \*Root\) `
	)
	err = errors.Join(
		o.add("internal/testlog", "std/effects.go"),
		o.add("os", "std/effects_os.go"),
		o.add("net", "std/effects_net.go"),
		o.add("time", "std/effects_time.go"),
		o.editAny("time/sleep.go", function+`AfterFunc\(`, "func whet_AfterFunc("),
		o.add("internal/coverage/cfile", "std/counters.go"),
		o.add("testing/internal/testdeps", "std/observe.go"),
		o.editAny("os/exec.go", function+`StartProcess\((\w+)`+body, `$0 whetStart($1);`),
		o.editAny("os/file.go", function+`OpenFile\((\w+) string, (\w+)`+body, `$0 whetOpen("", $1, $2);`),
		o.editAny("os/[fp]*.go", function+changers+`\((\w+)`+body, `$0 whetWrite("", $1);`),
		o.editAny("os/file*.go", function+`(?:Rename|Link)\((\w+), (\w+)`+body, `$0 whetWrite("", $1); whetWrite("", $2);`),
		o.editAny("os/file*.go", function+`Symlink\(\w+, (\w+)`+body, `$0 whetWrite("", $1);`),
		o.editAny("os/root.go", method+`OpenFile\((\w+) string, (\w+)`+body, `$0 whetOpen(r.Name(), $1, $2);`),
		o.editAny("os/root.go", method+`(?:`+changers+`|MkdirAll|Rename|Link|Symlink)\(`+body, `$0 whetWrite(r.Name(), ".");`),
		o.editAny("net/sock_posix.go", function+`socket\(`+body, `$0 whetConnect(raddr); defer func() { whetListen(fd) }();`),
		o.editAny("net/lookup_*.go", function+`\(r \*Resolver\) lookup(?:IP|Host)\([^)]*?(\w+) string\)`+body, `$0 whetLookUp($1);`),
		o.editAny("net/*sock_posix.go", function+`\(c \*\w+Conn\) write(?:To|Msg)\w*\([^)]*addr `+body, `$0 whetSend(c.fd, addr);`),
	)
	if err != nil {
		return o, fmt.Errorf("%w: %w", errUnknownRelease, err)
	}
	return o, nil
}

// An Effect is something that a process did through package os or net, and that
// other processes may notice.
type Effect struct {
	Kind   EffectKind
	Target string
}

// An EffectKind says what an effect's target is.
type EffectKind string

// The kinds of effect.
const (
	Starts   EffectKind = "start"   // a program
	Writes   EffectKind = "write"   // an absolute path that was made, changed or removed
	Connects EffectKind = "connect" // an address, which a datagram's counts as
	Listens  EffectKind = "listen"  // an address
)

// effectMark starts the line of an effect, as std/effects.go writes it.
const effectMark = "\x00whet-effect:"

func parseEffect(line string) (e Effect, ok bool) {
	text, isEffect := strings.CutPrefix(strings.TrimSpace(line), effectMark)
	kind, quoted, _ := strings.Cut(text, " ")
	target, err := strconv.Unquote(quoted)
	e = Effect{EffectKind(kind), target}
	if e.Kind == Writes {
		// Each part is relative to the one before. The path is not cleaned, as it may lead through links.
		for part := range strings.SplitSeq(target, "\x00") {
			if filepath.IsAbs(part) {
				e.Target = part
			} else if part != "" {
				e.Target += string(filepath.Separator) + part
			}
		}
	}
	return e, isEffect && err == nil
}

// Effects returns those that came before the latest answer or step, and after the last
// call. Once the process has ended, it returns all the rest.
func (p *Process) Effects() []Effect {
	effects := p.effects
	p.effects = nil
	return effects
}

// ListTests runs each test once, but for the top-level ones that are done, and tells step
// of each that begins or ends.
func (p *Process) ListTests(ctx context.Context, done []string, step func(Step)) (Listing, error) {
	p.onStep = step
	return p.list(ctx, request{List: true, Done: done})
}

// Queued returns how long the process's threads have waited for a CPU, or 0 if that is not known.
func (p *Process) Queued() time.Duration { return proc.Queued(p.cmd.Process.Pid) }
