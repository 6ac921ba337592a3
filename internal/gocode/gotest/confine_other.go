//go:build !linux || !(amd64 || arm64)

package gotest

import "errors"

func confineThread() error { return errors.ErrUnsupported }
