package fixture

import "regexp"

func GoesBack(s string) bool { return regexp.MustCompile(`^[ab]*b$`).MatchString(s) }

func GoesBackFurther(s string) bool { return regexp.MustCompile(`^[ab]*/?b$`).MatchString(s) }

func CountsRunes(s string) bool { return regexp.MustCompile(`^[^a]$`).MatchString(s) }

func Letters(s string) bool { return regexp.MustCompile(`^\pL+$`).MatchString(s) }

func Folded(s string) bool { return regexp.MustCompile(`(?i)^[a-z]+$`).MatchString(s) }

func ByLine(s string) bool { return regexp.MustCompile(`(?m)^[ab]+$`).MatchString(s) }

func AtEnd(s string) bool { return regexp.MustCompile(`[ab]$`).MatchString(s) }

func Group(s string) bool { return regexp.MustCompile(`^(ab)+$`).MatchString(s) }

func POSIX(s string) bool { return regexp.MustCompilePOSIX(`^[ab]+$`).MatchString(s) }

func Expanded(s string) string { return regexp.MustCompile(`[ab]`).ReplaceAllString(s, "<$0>") }

func Lazy(s string) string { return regexp.MustCompile(`[ab]+?`).ReplaceAllString(s, "-") }

func Pairs(s string) string { return regexp.MustCompile(`[ab]{1,2}`).ReplaceAllString(s, "-") }

func Leading(s string) string { return regexp.MustCompile(`^[ab]+`).ReplaceAllString(s, "-") }

var swapped = regexp.MustCompile(`^[ab]+$`)

func Swapped(s string) bool {
	swapped = regexp.MustCompile(`/`)
	return swapped.MatchString(s) // want "the Regexp is changed"
}

func Placeholder(s string) bool { return regexp.MustCompile(`^\$name\d`).MatchString(s) }

func AlwaysMatches(s string) bool { return regexp.MustCompile(`^[a-z]*`).MatchString(s) }
