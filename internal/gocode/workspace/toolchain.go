package workspace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/whet/whet/internal/base/proc"
)

// oldestGo is the first release whose linker can align functions.
const oldestGo = "go1.25"

// A toolchain is what `go env` says in the user's directory. The one toolchain
// builds every revision.
type toolchain struct {
	GOROOT, GOVERSION, GOFLAGS, GOOS string
	GOMOD, GOWORK                    string
	GOCACHE, GOMODCACHE              string
}

func findToolchain(ctx context.Context, dir string) (toolchain, error) {
	return askToolchain(ctx, "go", dir, nil)
}

// askToolchain asks a go command, with additions to the user's environment.
func askToolchain(ctx context.Context, goCommand, dir string, env []string) (toolchain, error) {
	var t toolchain
	cmd := proc.Command(ctx, goCommand, "env", "-json", "GOROOT", "GOVERSION", "GOFLAGS", "GOOS", "GOMOD", "GOWORK",
		"GOCACHE", "GOMODCACHE")
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := output(ctx, cmd)
	if errors.Is(err, exec.ErrNotFound) {
		return t, errors.New("the go command is not on PATH; install Go from https://go.dev/dl")
	}
	if err != nil {
		return t, err
	}
	if err := json.Unmarshal(out, &t); err != nil {
		return t, fmt.Errorf("read the output of go env: %w", err)
	}
	return t, t.check()
}

func (t toolchain) check() error {
	// A development version is taken for the newest.
	if v, _, _ := strings.Cut(t.GOVERSION, " "); version.IsValid(v) && version.Compare(version.Lang(v), oldestGo) < 0 {
		return fmt.Errorf("the toolchain is %s; install %s or later", t.GOVERSION, oldestGo)
	}
	if t.GOOS != runtime.GOOS {
		return fmt.Errorf("GOOS is %s, so benchmarks cannot run here; unset GOOS", t.GOOS)
	}
	for _, name := range []string{"overlay", "modfile"} {
		if t.flag(name) != "" {
			return fmt.Errorf("GOFLAGS has -%s, which cannot apply to a scratch copy; remove it", name)
		}
	}
	return nil
}

// flag returns the value that GOFLAGS gives a flag.
func (t toolchain) flag(name string) (value string) {
	for _, field := range splitQuoted(t.GOFLAGS) {
		switch flag, v, hasValue := strings.Cut(strings.TrimLeft(field, "-"), "="); {
		case flag == name && hasValue:
			value = v
		case flag == name:
			value = "true"
		}
	}
	return value
}

// TestFlags returns the values that GOFLAGS gives some flags of go test, by name. The
// go command does not pass them to a test binary that it only builds.
func TestFlags(ctx context.Context, names ...string) map[string]string {
	tool, _ := findToolchain(ctx, ".") // Open reports any error
	values := map[string]string{}
	for _, name := range names {
		if value := tool.testFlag(name); value != "" {
			values[name] = value
		}
	}
	return values
}

func (t toolchain) testFlag(name string) string { return cmp.Or(t.flag(name), t.flag("test."+name)) }

// splitQuoted splits as the go command splits GOFLAGS: at spaces, with quotes
// only around whole fields.
func splitQuoted(s string) (fields []string) {
	for s = strings.TrimSpace(s); s != ""; s = strings.TrimSpace(s) {
		end := " "
		if s[0] == '"' || s[0] == '\'' {
			end, s = s[:1], s[1:]
		}
		var field string
		field, s, _ = strings.Cut(s, end)
		fields = append(fields, field)
	}
	return fields
}

// leaveModuleCache gives a downloaded toolchain a second name, since the go
// command accepts no overlay for paths in the module cache. No file there changes.
func (t *toolchain) leaveModuleCache(scratch string) error {
	if t.GOMODCACHE == "" || !within(t.GOROOT, filepath.Clean(t.GOMODCACHE)) {
		return nil
	}
	release, _, _ := strings.Cut(t.GOVERSION, " ")
	link := filepath.Join(scratch, "goroot-"+release)
	if err := os.Symlink(t.GOROOT, link); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("link to the downloaded toolchain: %w; install %s itself, or allow symbolic links",
			err, t.GOVERSION)
	}
	t.GOROOT = link
	return nil
}

// output runs cmd and returns its standard output, even on failure. The error
// is then what the command printed, or the context's.
func output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	proc.Kill(cmd)
	switch message := strings.TrimSpace(stderr.String()); {
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case err != nil && message != "":
		err = errors.New(message)
	}
	return stdout.Bytes(), err
}
