package proc

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// OpenBrowser shows a URL in the program that $BROWSER names, or else in the
// system's browser. Unlike other children, that one outlives its caller.
func OpenBrowser(url string) error {
	command, err := browser()
	if err != nil {
		return err
	}
	cmd := exec.Command(command[0], append(command[1:], url)...)
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // only to reap it
	return nil
}

func browser() ([]string, error) {
	chosen := os.Getenv("BROWSER")
	if _, err := exec.LookPath(chosen); err == nil {
		return []string{chosen}, nil
	}
	switch withFlags := strings.Fields(chosen); {
	case len(withFlags) > 0:
		return withFlags, nil
	case runtime.GOOS == "darwin":
		return []string{"open"}, nil
	case runtime.GOOS == "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}, nil
	case os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "":
		return nil, errors.New("there is no display")
	}
	return []string{"xdg-open"}, nil
}
