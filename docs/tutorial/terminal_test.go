package tutorial

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/base/proc"
)

// A terminal runs the tutorial's commands as a reader would, but with no shell and on free ports.
type terminal struct {
	t        *testing.T
	dir, tmp string
	ports    map[string]string // the address in use for one in a page
	servers  map[string]func() // what ends the server at one
}

// downloadExampleModules fills the module cache, where `go test work` has not already.
func downloadExampleModules(t *testing.T) {
	cmd := exec.Command("go", "-C", "../../examples", "mod", "download")
	cmd.Env = append(os.Environ(), "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

// newTerminal starts in a repository that holds the working tree's examples, and the agent that they use.
func newTerminal(t *testing.T) *terminal {
	term := &terminal{t: t, dir: filepath.Join(t.TempDir(), "whet"), tmp: t.TempDir(), ports: map[string]string{}, servers: map[string]func(){}}
	for _, module := range []string{"agent", "examples"} {
		must(t, os.CopyFS(filepath.Join(term.dir, module), os.DirFS(filepath.Join("../..", module))))
	}
	for _, command := range []string{"git init", "git add .", "git commit -m examples"} {
		term.run(command, outcome{})
	}
	return term
}

func (term *terminal) run(command string, want outcome) {
	t := term.t
	if dir, ok := strings.CutPrefix(command, "cd "); ok {
		term.dir = filepath.Join(term.dir, strings.TrimSpace(dir))
		return
	}
	if want.serves != "" {
		term.serve(command, want)
		return
	}
	start := time.Now()
	cmd := term.command(t.Context(), command)
	output, err := cmd.CombinedOutput()
	t.Logf("$ %s (%.1f s)\n%s", command, time.Since(start).Seconds(), output)
	status := cmd.ProcessState.ExitCode()
	if status == 1 && strings.HasPrefix(command, "whet bench") {
		status = 0 // A verdict of worse may be one on time.
	}
	if status != want.status {
		t.Fatalf("exit status is %d, want %d: %v", status, want.status, err)
	}
	if pattern := missing(string(output), want.shows); pattern != "" {
		t.Errorf("the output does not match %#q", pattern)
	}
}

// serve ends the last server at an address, starts this one, and waits until it has shown all that it should.
func (term *terminal) serve(command string, want outcome) {
	t := term.t
	if end := term.servers[want.serves]; end != nil {
		end()
	}
	term.ports[want.serves] = "127.0.0.1:0"
	log, err := os.CreateTemp(term.tmp, "log")
	must(t, err)
	defer log.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cmd := term.command(ctx, command)
	cmd.Stdout, cmd.Stderr = log, log
	must(t, cmd.Start())
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	term.servers[want.serves] = func() { cancel(); <-ended }
	t.Cleanup(term.servers[want.serves])

	for start := time.Now(); ; {
		output, err := os.ReadFile(log.Name())
		must(t, err)
		pattern := missing(string(output), want.shows)
		if pattern == "" {
			t.Logf("$ %s (%.1f s)\n%s", command, time.Since(start).Seconds(), output)
			term.ports[want.serves] = string(regexp.MustCompile(`127\.0\.0\.1:\d+`).Find(output))
			return
		}
		select {
		case <-time.After(50 * time.Millisecond):
			if time.Since(start) < 4*time.Minute {
				continue
			}
		case <-ended:
			output, _ = os.ReadFile(log.Name())
		}
		t.Fatalf("the output of %q never matched %#q:\n%s", command, pattern, output)
	}
}

func (term *terminal) command(ctx context.Context, command string) *exec.Cmd {
	for inPage, inUse := range term.ports {
		command = strings.ReplaceAll(command, inPage, inUse)
	}
	args := words(command)
	cmd := proc.Command(ctx, args[0], args[1:]...)
	cmd.Dir = term.dir
	cmd.Env = append(cmd.Environ(), "TMPDIR="+term.tmp, "GOPROXY=off", "GOWORK=off", "GOFLAGS=",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	return cmd
}
