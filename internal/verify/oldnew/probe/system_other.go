//go:build !linux || !(amd64 || arm64)

package probe

import "os"

func limitMemory() {}

func newOutput() (*os.File, error) { return os.CreateTemp(".", "stdout") }
