package workspace

// This file builds a main package, with the alignments and the padding of a test binary.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// A Hook is a package that is added to the standard library, and that a command is made to import.
type Hook struct {
	Import string
	// Files returns additions and replacements, by their paths below a toolchain's root.
	Files func(goroot string) (map[string][]byte, error)
}

func (d OnDisk) buildCommand(ctx context.Context, b Build) (Binary, error) {
	t := d.tree
	binary := Binary{Path: t.ws.TempFile(programName(b.Package)), work: t.ws.TempFile("work")}
	if b.Padding != "" {
		return binary, d.relink(ctx, b, binary.Path)
	}
	files, err := b.Hook.Files(t.ws.GOROOT())
	if err != nil {
		return binary, err
	}
	files[filepath.Join(b.Package.Dir, "whet_hook.go")] = fmt.Appendf(nil, "package main\n\nimport _ %q\n", b.Hook.Import)
	overlay, err := t.ws.NewOverlay(files)
	if err := errors.Join(err, os.Mkdir(binary.work, 0o700)); err != nil {
		return binary, err
	}
	run := func(flags ...string) (log string, _ error) {
		flags = append(flags, "-o="+binary.Path, "-overlay="+string(overlay), "-ldflags="+t.ws.linkerFlags(b), b.Package.ImportPath)
		cmd := d.goCommand(ctx, "build", flags...)
		cmd.Env = append(cmd.Env, "GOTMPDIR="+binary.work)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	log, err := run("-x", fmt.Sprint("-work=", b.Alignment == 0))
	if err != nil && ctx.Err() == nil {
		log, err = run() // for the compiler's words alone
	}
	switch {
	case ctx.Err() != nil:
		return binary, ctx.Err()
	case err != nil:
		return binary, fmt.Errorf("%s %w:\n%s", b.Package.ImportPath, ErrDoesNotCompile, t.UserText(strings.TrimSpace(log)))
	}
	binary.link = linkerArguments(log)
	return binary, nil
}

// programName returns the name that go build would give a main package's binary.
func programName(pkg *Package) string {
	parts := strings.Split(pkg.ImportPath, "/")
	name := parts[len(parts)-1]
	if len(parts) > 1 && majorVersion().MatchString(name) {
		name = parts[len(parts)-2]
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return name
}

var (
	majorVersion = lazy.Regexp(`^v[1-9]\d*$`)
	linkLine     = lazy.Regexp(`(?m)[/\\]link(?:\.exe)?"? (-o .*)$`)
	loggedWord   = lazy.Regexp(`"(?:[^"\\]|\\.)*"|\S+`)
)

// linkerArguments finds them in the log of go build -x, or returns nil.
func linkerArguments(log string) (args []string) {
	line := linkLine().FindStringSubmatch(log)
	if line == nil {
		return nil
	}
	work := strings.TrimSpace(strings.TrimPrefix(workLine().FindString(log), "WORK="))
	for _, word := range loggedWord().FindAllString(line[1], -1) {
		if unquoted, err := strconv.Unquote(word); err == nil {
			word = unquoted
		}
		args = append(args, strings.ReplaceAll(word, "$WORK", work))
	}
	return args
}

func (p Padding) linkFile() string { return string(p) + ".link" }

// keepLinkOf notes how the binary that the padding is for was linked, if that is a command.
func (p Padding) keepLinkOf(binary Binary) error {
	if p == "" || binary.link == nil {
		return nil
	}
	return os.WriteFile(p.linkFile(), []byte(strings.Join(binary.link, "\x00")), 0o600)
}

// relink links a command with padding. The go command cannot be asked to, as it gives the
// linker its own copy of package main, whatever the importcfg says.
func (d OnDisk) relink(ctx context.Context, b Build, path string) error {
	kept, err := os.ReadFile(b.Padding.linkFile())
	if err != nil {
		return errors.New("the go command did not say how it links")
	}
	config, err := os.ReadFile(string(b.Padding))
	if err != nil {
		return err
	}
	_, rest, _ := bytes.Cut(config, []byte("packagefile "+b.Package.ImportPath+"="))
	main, _, _ := bytes.Cut(rest, []byte("\n"))
	args := strings.Split(string(kept), "\x00")
	// Of two values for a flag, the later counts.
	args = slices.Concat([]string{"tool", "link"}, args[:len(args)-1], []string{
		"-o=" + path, "-importcfg=" + string(b.Padding), fmt.Sprint("-funcalign=", alignmentBytes(b.Alignment)), string(main),
	})
	_, err = output(ctx, d.bareGoCommand(ctx, args...))
	return d.tree.userError(err)
}
