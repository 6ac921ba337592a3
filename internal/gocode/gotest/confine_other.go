//go:build !linux || !(amd64 || arm64)

package gotest

import (
	"errors"
	"os/exec"
)

func confineThread() error { return errors.ErrUnsupported }

func trySandbox() error { return errors.ErrUnsupported }

func startSandboxed(*exec.Cmd, <-chan struct{}) error { return errors.ErrUnsupported }
