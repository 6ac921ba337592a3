package workspace

// This file knows the variables that the go command and the runtime read.

import (
	"cmp"
	"errors"
	"fmt"
	"go/version"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/base/unit"
)

// processorVariables each choose the instructions of one architecture.
func processorVariables() []string {
	return strings.Fields("GO386 GOAMD64 GOARM GOARM64 GOMIPS GOMIPS64 GOPPC64 GORISCV64")
}

// buildVariables change the program that the go command makes.
func buildVariables() []string {
	return append(processorVariables(), strings.Fields("GOTOOLCHAIN GOROOT GOEXPERIMENT GOFLAGS GOFIPS140 "+
		"CGO_ENABLED CGO_CFLAGS CGO_CPPFLAGS CGO_CXXFLAGS CGO_FFLAGS CGO_LDFLAGS GO_EXTLINK_ENABLED "+
		"AR CC CXX FC PKG_CONFIG")...)
}

func runtimeVariables() []string { return strings.Fields("GOGC GOMEMLIMIT GOMAXPROCS GODEBUG") }

// fixedVariables say where the go command finds things, or what it builds for.
func fixedVariables() []string {
	return strings.Fields("GOOS GOARCH GOWORK GO111MODULE GOENV GOPATH GOBIN GOCACHE GOCACHEPROG GOMODCACHE GOTMPDIR " +
		"GOPROXY GONOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOINSECURE GOAUTH GOVCS")
}

var (
	variableName  = lazy.Regexp(`^[A-Za-z_]\w*$`)
	memoryLimit   = lazy.Regexp(`^(off|\d+([KMGT]iB|B)?)$`)
	amd64Level    = lazy.Regexp(`^v[1-4]$`)
	arm64Level    = lazy.Regexp(`^v[89]\.\d(,lse|,crypto)*$`)
	debugSettings = lazy.Regexp(`^\w+=[^,=\s]+(,\w+=[^,=\s]+)*$`)
)

func isVariableName(name string) bool { return variableName().MatchString(name) }

// checkVariable refuses what would be ignored in silence, and so be measured as "same".
func checkVariable(name, value string) error {
	ownProcessor := "GO" + strings.TrimSuffix(strings.ToUpper(runtime.GOARCH), "LE")
	switch meant := meantVariable(name); {
	case slices.Contains(fixedVariables(), name):
		return fmt.Errorf("%s must be the same for both sides; set it in whet's own environment", name)
	case slices.Contains(processorVariables(), name) && name != ownProcessor:
		return fmt.Errorf("%s does nothing on %s; try it on a machine of that architecture", name, runtime.GOARCH)
	case meant != name:
		return fmt.Errorf("no part of Go reads %s; did you mean %s?", name, meant)
	case value == "":
		return nil // which unsets it
	}
	return checkValue(name, value)
}

func checkValue(name, value string) error {
	number, err := strconv.ParseInt(value, 10, 32)
	isNumber := err == nil
	switch {
	case name == "GOGC" && !isNumber && value != "off":
		return fmt.Errorf("the runtime ignores GOGC=%s; give a whole number, such as 400, or off", value)
	case name == "GOMAXPROCS" && (!isNumber || number < 1):
		return fmt.Errorf("the runtime ignores GOMAXPROCS=%s; give a number from 1", value)
	case name == "GOMEMLIMIT" && !memoryLimit().MatchString(value):
		return fmt.Errorf("the runtime refuses GOMEMLIMIT=%s; give a whole number of B, KiB, MiB, GiB or TiB, such as 512MiB", value)
	case name == "GODEBUG" && !debugSettings().MatchString(value):
		return fmt.Errorf("the runtime ignores GODEBUG=%s; give a list of NAME=VALUE, such as madvdontneed=0", value)
	case name == "GOAMD64" && !amd64Level().MatchString(value):
		return fmt.Errorf("GOAMD64=%s is no level of the processor; give v1, v2, v3 or v4", value)
	case name == "GOARM64" && !arm64Level().MatchString(value):
		return fmt.Errorf("GOARM64=%s is no level of the processor; give one such as v8.1 or v9.0", value)
	case name == "GOTOOLCHAIN" && version.IsValid(value) && version.Lang(value) == value:
		return fmt.Errorf("%s is a version of the language; give a release, such as %[1]s.0", value)
	}
	return nil
}

// meantVariable returns the variable of Go's for which a name is a slip of the hand, or
// else the name.
func meantVariable(name string) string {
	known := append(runtimeVariables(), buildVariables()...)
	if slices.Contains(known, name) {
		return name
	}
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]byte(s)))) }
	upper := strings.ToUpper(name)
	for _, meant := range known {
		isClose := unit.EditDistance(upper, meant) <= 1 || letters(upper) == letters(meant)
		if isClose && strings.Contains(meant, "GO") { // many a name of the user's is close to CC
			return meant
		}
	}
	return name
}

// valueAtRun returns what a program of whet's would go by, given a variable's value.
func valueAtRun(name, value string) string {
	switch name {
	case "GOGC":
		if strings.HasPrefix(value, "-") {
			return "off"
		}
		return cmp.Or(value, "100")
	case "GOMEMLIMIT":
		return cmp.Or(value, "off")
	case "GOMAXPROCS":
		// Under a container's limit, the default depends on the go line of go.mod.
		if runtime.GOMAXPROCS(0) == runtime.NumCPU() {
			return cmp.Or(value, strconv.Itoa(runtime.NumCPU()))
		}
	}
	return value
}

// AtRun returns the value that a variable has for the program under the setting, or the
// runtime's default for it.
func (s Setting) AtRun(name string) string {
	value, isSet := s.run[name]
	if !isSet {
		value = os.Getenv(name)
	}
	return valueAtRun(name, value)
}

var errInForce = errors.New("that is in force already, so both sides would be the same; try another value")

// changesRun reports whether any of the program's variables is other than it would be anyway.
func (s Setting) changesRun() bool {
	for name := range s.run {
		if s.AtRun(name) != (Setting{}).AtRun(name) {
			return true
		}
	}
	return false
}

// SoughtNames returns what a program must look for if the setting is to reach it: the
// names of the user's own variables, and those in GODEBUG.
func (s Setting) SoughtNames() (names []string) {
	for _, variable := range s.RunEnv() {
		if name, _, _ := strings.Cut(variable, "="); !slices.Contains(runtimeVariables(), name) {
			names = append(names, name)
		}
	}
	for pair := range strings.SplitSeq(s.run["GODEBUG"], ",") {
		if name, _, ok := strings.Cut(pair, "="); ok {
			names = append(names, name)
		}
	}
	return names
}
