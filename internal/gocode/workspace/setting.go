package workspace

// This file reads a setting as the user types it. variant.go applies one.

import (
	"errors"
	"fmt"
	"go/version"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Setting is another way to build or to run the same files.
type Setting struct {
	Text string // as the user typed it

	run, build map[string]string // variables
	flags      map[string]string // of go build
}

// ParseSetting reads the words of a setting's text. Each is a variable, a build flag or
// a toolchain.
func ParseSetting(text string, words []string) (Setting, error) {
	s := Setting{Text: text, run: map[string]string{}, build: map[string]string{}, flags: map[string]string{}}
	if len(words) == 0 {
		return s, errors.New("it is empty; give a setting, such as GOGC=400, -pgo or go1.27.0")
	}
	for _, word := range joinToolFlags(words) {
		var err error
		switch {
		case strings.HasPrefix(word, "-"):
			err = s.addFlag(word)
		case version.IsValid(word):
			err = s.addVariable("GOTOOLCHAIN=" + word)
		default:
			err = s.addVariable(word)
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// settingFlags are the flags of go build that a setting may have.
func settingFlags() []string {
	return []string{"asmflags", "gcflags", "ldflags", "mod", "pgo", "race", "tags", "trimpath"}
}

// cutFlag parts "-name=value".
func cutFlag(word string) (name, value string, hasValue bool) {
	return strings.Cut(strings.TrimLeft(word, "-"), "=")
}

// joinToolFlags gives back to a flag such as -gcflags the words that can only be its own,
// since the shell takes the quotes off -gcflags='-N -l'.
func joinToolFlags(words []string) (joined []string) {
	takesMore := false
	for _, word := range words {
		name, _, hasValue := cutFlag(word)
		isFlag := strings.HasPrefix(word, "-")
		standsAlone := version.IsValid(word) || !isFlag && hasValue && isVariableName(name)
		if isFlag {
			standsAlone = slices.Contains(settingFlags(), name)
		}
		if takesMore && !standsAlone {
			joined[len(joined)-1] += " " + word
			continue
		}
		joined = append(joined, word)
		takesMore = isFlag && hasValue && strings.HasSuffix(name, "flags")
	}
	return joined
}

func (s Setting) addFlag(word string) error {
	name, value, hasValue := cutFlag(word)
	isSwitch := name == "race" || name == "trimpath"
	switch {
	case !slices.Contains(settingFlags(), name):
		return fmt.Errorf("-%s is none of the build flags -%s; give any other flag of go build as GOFLAGS=FLAG",
			name, strings.Join(settingFlags(), ", -"))
	case isSwitch && !hasValue:
		value = "true"
	case isSwitch:
		on, err := strconv.ParseBool(value)
		if err != nil {
			return fmt.Errorf("-%s is true or false, and not %q", name, value)
		}
		value = strconv.FormatBool(on)
	case name == "pgo" && !hasValue:
	case value == "":
		return fmt.Errorf("-%s needs a value; write -%[1]s=VALUE, with no space", name)
	case name == "ldflags" && onlyStrips(value):
		return errors.New("whet always links with -s and -w, which change no code; leave them out")
	}
	return setOnce(s.flags, name, value)
}

func onlyStrips(ldflags string) bool {
	return !slices.ContainsFunc(strings.Fields(ldflags), func(flag string) bool { return flag != "-s" && flag != "-w" })
}

func (s Setting) addVariable(word string) error {
	name, value, hasValue := strings.Cut(word, "=")
	if !hasValue || !isVariableName(name) {
		return fmt.Errorf("%q is no setting; write NAME=VALUE for a variable, -FLAG=VALUE for a build flag, "+
			"or a toolchain such as go1.27.0", word)
	}
	if err := checkVariable(name, value); err != nil {
		return err
	}
	if slices.Contains(buildVariables(), name) {
		return setOnce(s.build, name, value)
	}
	return setOnce(s.run, name, value)
}

func setOnce(values map[string]string, name, value string) error {
	if _, isSet := values[name]; isSet {
		return fmt.Errorf("it has %s twice; give each value a --try of its own", name)
	}
	values[name] = value
	return nil
}

// RunEnv returns the variables that are for the program, and must not reach its build.
func (s Setting) RunEnv() []string { return environ(s.run) }

func environ(values map[string]string) (env []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		env = append(env, name+"="+values[name])
	}
	return env
}

// Has reports whether the setting has any of the variables. A toolchain is GOTOOLCHAIN or GOROOT.
func (s Setting) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, isForRun := s.run[name]
		_, isForBuild := s.build[name]
		return isForRun || isForBuild
	})
}

// Rebuilds reports whether the setting makes another binary.
func (s Setting) Rebuilds() bool { return len(s.build)+len(s.flags) > 0 }

// Recompiles reports whether the same source may become other code. Tags only choose
// among files, as an edit would.
func (s Setting) Recompiles() bool {
	_, hasTags := s.flags["tags"]
	onlyTags := hasTags && len(s.build)+len(s.flags) == 1
	return s.Rebuilds() && !onlyTags
}

// MaySteerProgram reports whether the setting may change what the program does, and not
// only how fast.
func (s Setting) MaySteerProgram() bool {
	_, hasTags := s.flags["tags"]
	_, hasLinkerFlags := s.flags["ldflags"] // of which -X sets a variable
	return hasTags || hasLinkerFlags || s.Has("GOFLAGS", "CGO_ENABLED") || len(s.SoughtNames()) > 0
}

// PGO returns the value of -pgo, which is "" for a bare one, and whether the setting has the flag.
func (s Setting) PGO() (value string, ok bool) {
	value, ok = s.flags["pgo"]
	return value, ok
}

// WithPGO returns the setting with that value for -pgo.
func (s Setting) WithPGO(value string) Setting {
	flags := map[string]string{}
	maps.Copy(flags, s.flags)
	flags["pgo"] = value
	s.flags = flags
	return s
}
