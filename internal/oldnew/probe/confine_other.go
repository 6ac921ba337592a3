//go:build !linux || !(amd64 || arm64)

package probe

func confine(bool) {}
