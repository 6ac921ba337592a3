//go:build !darwin && !windows

package workspace

import (
	"os"
	"strings"
)

func cpuModel() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it the model is unknown
	for line := range strings.Lines(string(info)) {
		if key, model, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return model
		}
	}
	return ""
}
