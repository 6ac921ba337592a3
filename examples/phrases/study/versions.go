package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const repository = "github.com/whet/whet/"

// A version is what a command, if there is one, makes of a copy of the examples.
type version struct {
	name string
	edit []string
}

func (s *study) versions() []version {
	return []version{
		{name: "slow"},
		{"whet-fix", slices.Concat(
			[]string{"whet", "fix", "--write", "--profile", s.page("slow")},
			s.fixFlags,
			[]string{"./phrases", "--", "-texts=" + s.texts})},
		{"read-once", []string{"git", "apply", "phrases/steps/read-once.patch"}},
	}
}

// deploy builds a version, and runs it with the agent under simulated clients.
func (s *study) deploy(ctx context.Context, v version) error {
	log.Printf("\n== %s", v.name)
	binary, err := s.build(ctx, v)
	if err != nil {
		return err
	}
	address, stop, err := start(command(ctx, "", binary,
		"--listen", "127.0.0.1:0", "--texts", s.texts, "--whet", s.server, "--version", v.name))
	if err != nil {
		return err
	}
	defer stop()
	log.Printf("%d clients for %v", s.clients, s.length)
	return s.simulate(ctx, address)
}

func (s *study) build(ctx context.Context, v version) (binary string, err error) {
	root := filepath.Join(s.scratch, v.name)
	if err := copyModules(ctx, root); err != nil {
		return "", err
	}
	examples := filepath.Join(root, "examples")
	binary = filepath.Join(root, "server.exe") // Windows needs the extension, and the others don't mind.
	for _, args := range [][]string{
		{"git", "init", "--quiet", root}, // The patches' paths start there.
		v.edit,
		{"go", "build", "-buildvcs=false", "-ldflags=-w", "-o", binary, "./phrases/server"},
	} {
		if args == nil {
			continue
		}
		cmd := command(ctx, examples, args[0], args[1:]...)
		cmd.Env, cmd.Stdout = append(cmd.Environ(), "GOWORK=off"), os.Stderr
		if err := cmd.Run(); err != nil {
			return "", fmt.Errorf("%s %s: %w", args[0], args[1], err)
		}
	}
	return binary, nil
}

// copyModules copies the examples and the agent into root, side by side as in the repository.
func copyModules(ctx context.Context, root string) error {
	for module, pkg := range map[string]string{"agent": "agent", "examples": "examples/phrases"} {
		dir, err := exec.CommandContext(ctx, "go", "list", "-f", "{{.Module.Dir}}", repository+pkg).Output()
		if err != nil {
			return fmt.Errorf("find %s: %w; run the study in a clone of whet", module, err)
		}
		if err := os.CopyFS(filepath.Join(root, module), os.DirFS(strings.TrimSpace(string(dir)))); err != nil {
			return err
		}
	}
	return nil
}
