package driver

import (
	"fmt"
	"go/version"
	"strings"
)

// newestTestedGo is the last release on which .ci/run holds the driver's counts against
// those of go test. To raise it, add the release there and to the README.
const newestTestedGo = "go1.27"

// ReleaseNote returns a warning if a toolchain is newer than any that the driver was
// tested with, and otherwise "". It takes the value of GOVERSION.
//
// The driver may well build there, and yet read a private field whose meaning has changed.
func ReleaseNote(goVersion string) string {
	release, _, _ := strings.Cut(goVersion, " ") // experiments may follow
	if version.IsValid(release) && version.Compare(version.Lang(release), newestTestedGo) <= 0 {
		return ""
	}
	return fmt.Sprintf("whet relies on the internals of Go's testing package, and was tested up to %s, "+
		"but the toolchain is %s; check a figure against `go test -bench`, or update whet",
		newestTestedGo, goVersion)
}
