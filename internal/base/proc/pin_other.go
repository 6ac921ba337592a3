//go:build !linux

package proc

import "errors"

// Pin confines every thread of a process to one CPU, which only Linux can do.
func Pin(int) (unpin func() error, err error) { return nil, errors.ErrUnsupported }
