package main

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/whet/whet/internal/report/markuptest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"whet": main})
}

// The scripts run whet as a user does. Where one needs a verdict on time, its
// benchmark reports a made-up ns/op or gains many times over, so that none
// depends on how busy the machine is. With -short, only the quick ones
// and one for each command run; the others begin with "[short] skip".
func TestScripts(t *testing.T) {
	out, err := exec.Command("go", "env", "GOCACHE", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	goEnv := strings.Split(strings.TrimSpace(string(out)), "\n")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars,
				"GOCACHE="+goEnv[0], "GOROOT="+goEnv[1], "GOPATH="+filepath.Join(env.WorkDir, ".gopath"),
				"GOPROXY=off", "GOTOOLCHAIN=local", "GOFLAGS=",
				"GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir), "GIT_CONFIG_NOSYSTEM=1",
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "commit": commit, "json": jsonHas, "snapshot": snapshot, "untouched": untouched, "await": await, "loadtarget": loadTarget,
			"madeup": madeUp, "serve": serve, "wellformed": wellFormed, "writeprofile": profileWriter(t), "servefiles": serveFiles,
		},
	})
}

// status N ARG... runs whet and requires that exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, ok := ts.Exec("whet", args[1:]...).(*exec.ExitError); ok { //nolint:errorlint // Exec doesn't wrap it
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status is %d, want %s", got, args[0])
	}
}

//go:embed testdata/shared/madeup_test.go
var madeUpSource string

// madeup DIR PACKAGE gives the tests of a package the function madeUp.
func madeUp(ts *testscript.TestScript, _ bool, args []string) {
	source := strings.Replace(madeUpSource, "package shared", "package "+args[1], 1)
	ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), "madeup_test.go"), []byte(source), 0o600))
}

// commit commits everything in the current folder, which it makes a repository if need be.
func commit(ts *testscript.TestScript, _ bool, _ []string) {
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-qm", "commit"))
}

// json PATTERN requires that stdout is one JSON value that holds the pattern: an
// object has at least the pattern's fields, and an array at least its elements.
func jsonHas(ts *testscript.TestScript, neg bool, args []string) {
	var got, want any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &got))
	ts.Check(json.Unmarshal([]byte(args[0]), &want))
	if holds(got, want) == neg {
		ts.Fatalf("stdout holds the pattern: %v", neg)
	}
}

func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			if field, ok := object[key]; !ok || !holds(field, value) {
				return false
			}
		}
		return true
	case []any:
		array, ok := got.([]any)
		for _, value := range want {
			found := false
			for _, element := range array {
				found = found || holds(element, value)
			}
			ok = ok && found
		}
		return ok && (len(want) > 0 || len(array) == 0)
	}
	return reflect.DeepEqual(got, want)
}

// wellformed PATH... requires that each file, or each in a folder, is valid SVG or HTML.
func wellFormed(ts *testscript.TestScript, _ bool, args []string) {
	for _, path := range args {
		ts.Check(markuptest.Files(ts.MkAbs(path)))
	}
}

// snapshot remembers the current folder, git's files included, for untouched.
func snapshot(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("SNAPSHOT_DIR", ts.MkAbs("."))
	ts.Setenv("SNAPSHOT", fingerprint(ts, ts.MkAbs(".")))
}

// untouched requires that the snapshot still holds, and that no temporary file is left.
func untouched(ts *testscript.TestScript, _ bool, _ []string) {
	if fingerprint(ts, ts.Getenv("SNAPSHOT_DIR")) != ts.Getenv("SNAPSHOT") {
		ts.Fatalf("the user's tree has changed")
	}
	if left, _ := os.ReadDir(ts.Getenv("TMPDIR")); len(left) > 0 {
		ts.Fatalf("temporary files are left: %v", left)
	}
}

func fingerprint(ts *testscript.TestScript, dir string) string {
	sum := sha256.New()
	ts.Check(filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := d.Info()
		if err == nil {
			fmt.Fprintln(sum, path, info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
		return err
	}))
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// await FILE waits until the file exists. ! await FILE waits until every process
// whose id it lists is gone.
func await(ts *testscript.TestScript, neg bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		data, err := os.ReadFile(ts.MkAbs(args[0]))
		if err == nil && len(data) > 0 && (!neg || !anyRunning(strings.Fields(string(data)))) {
			return
		}
	}
	ts.Fatalf("gave up waiting on %s", args[0])
}

func anyRunning(pids []string) bool {
	for _, pid := range pids {
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil && !strings.Contains(string(stat), ") Z ") {
			return true
		}
	}
	return false
}
