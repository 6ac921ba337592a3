package fixture

import "strings"

func Both(s string) string {
	return strings.Trim(s, " \n") // want "in trimSpaceLF"
}

func Left(s string) string {
	return strings.TrimLeft(s, "abc/") // want "in trimLeftSet"
}

func Right(s string) string {
	return strings.TrimRight(s, "$%\\") // want "in trimRightSet"
}

func Again(s string) string {
	return strings.Trim(s+" ", " \n") // want "in trimSpaceLF"
}
