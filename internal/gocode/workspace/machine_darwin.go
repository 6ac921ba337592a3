package workspace

import "syscall"

func cpuModel() string {
	model, _ := syscall.Sysctl("machdep.cpu.brand_string") // on failure the model is unknown
	return model
}
