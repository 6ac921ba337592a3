package fixture

import "strings"

type cleaner interface{ clean(string) string }

type spaces struct{}

var early = cleaner(spaces{}).clean("a b")

func (spaces) clean(s string) string {
	return strings.NewReplacer(" ", "").Replace(s) // want "as cleanReplacer"
}

func Results(s string) (string, string) { return early, spaces{}.clean(s) }
