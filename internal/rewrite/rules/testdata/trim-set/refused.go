package fixture

import (
	"os"
	"strings"
)

func One(s string) string { return strings.Trim(s, "/") }

func Accented(s string) string { return strings.Trim(s, "aé") }

func Many(s string) string { return strings.Trim(s, "a/ ,^(") }

func Unknown(s, cutset string) string { return strings.Trim(s, cutset) }

func BySystem(s string) string {
	return strings.Trim(s, " "+string(os.PathSeparator)) // want "differ between builds"
}
