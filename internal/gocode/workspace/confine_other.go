//go:build !linux || !(amd64 || arm64)

package workspace

import "errors"

func confineThread() error { return errors.ErrUnsupported }
