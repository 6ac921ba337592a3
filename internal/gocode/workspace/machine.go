package workspace

import (
	"runtime"
	"strings"
)

// A Machine is what figures were measured with.
type Machine struct {
	Go   string `json:"go"` // the toolchain that built the user's code
	OS   string `json:"goos"`
	Arch string `json:"goarch"`
	CPU  string `json:"cpu,omitempty"` // the model, where the system tells it
	CPUs int    `json:"cpus"`          // that a process may run on
}

// Machine describes this one.
func (w *Workspace) Machine() *Machine {
	model := strings.Join(strings.Fields(cpuModel()), " ")
	return &Machine{Go: w.tool.GOVERSION, OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: model, CPUs: runtime.NumCPU()}
}
