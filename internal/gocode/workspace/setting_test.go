package workspace

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func parse(text string) (Setting, error) { return ParseSetting(text, strings.Fields(text)) }

func TestASettingsWordsGoToTheBuildOrToTheRun(t *testing.T) {
	s, err := parse("GOGC=off -gcflags=all=-N -l CGO_ENABLED=0 -ldflags=-X main.v=1 go1.27.5 --race MODE=fast -pgo=cpu.pprof")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := s.RunEnv(), []string{"GOGC=off", "MODE=fast"}; !slices.Equal(got, want) {
		t.Errorf("the program gets %q, want %q", got, want)
	}
	if got, want := environ(s.build), []string{"CGO_ENABLED=0", "GOTOOLCHAIN=go1.27.5"}; !slices.Equal(got, want) {
		t.Errorf("the go command gets %q, want %q", got, want)
	}
	dir := t.TempDir()
	got := BuildFlags{Tags: "a", GCFlags: []string{"-B"}}.with(s.flags, dir)
	want := BuildFlags{Tags: "a", GCFlags: []string{"-B", "all=-N -l"}, LDFlags: "-X main.v=1", Race: true, PGO: resolve(dir, "cpu.pprof")}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the flags are %+v, want %+v", got, want)
	}
}

func TestOnlySomeSettingsRecompile(t *testing.T) {
	for text, want := range map[string]bool{
		"GOGC=400": false, "-tags=x MODE=1": false, "-tags=x -gcflags=-B": true, "-pgo": true, "go1.27.5": true, "GOEXPERIMENT=x": true,
	} {
		if s, err := parse(text); err != nil || s.Recompiles() != want {
			t.Errorf("%s recompiles: %v (%v), want %v", text, s.Recompiles(), err, want)
		}
	}
}

func TestAMistypedSettingIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "it is empty",
		"GOGC":              "write NAME=VALUE",
		"1.27.5":            "a toolchain such as",
		"GOGC=abc":          "the runtime ignores",
		"GOGC=400%":         "the runtime ignores",
		"GOMAXPROCS=0":      "the runtime ignores",
		"GODEBUG=gctrace":   "NAME=VALUE",
		"GOMEMLIMIT=1GB":    "such as 512MiB",
		"GOCG=400":          "did you mean GOGC?",
		"gomaxproc=4":       "did you mean GOMAXPROCS?",
		"GOGC=200 GOGC=400": "GOGC twice",
		"GOOS=plan9":        "the same for both sides",
		"GOMIPS=softfloat":  "does nothing on",
		"GOAMD64=v9":        "GOAMD64",
		"go1.27":            "such as go1.27.0",
		"-cover":            "GOFLAGS=FLAG",
		"-tags x":           "with no space",
		"-race=maybe":       "true or false",
		"-ldflags=-s -w":    "always links with",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
