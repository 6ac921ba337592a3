package proc

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestPauseStopsAProcessThatIsStartingPrograms(t *testing.T) {
	const role = "PROC_TEST_STARTS"
	for os.Getenv(role) != "" {
		_ = exec.Command("true").Run() // it is only to be started
	}
	cmd := Command(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(cmd.Environ(), role+"=1")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		Kill(cmd)
		_ = cmd.Wait() // it was killed
	}()
	for range 200 {
		time.Sleep(time.Millisecond)
		start := time.Now()
		if Pause(cmd); time.Since(start) >= longestStop {
			t.Fatal("it did not stop")
		}
		Resume(cmd)
	}
}
