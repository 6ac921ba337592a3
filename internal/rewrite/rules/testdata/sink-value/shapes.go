package fixture

import (
	"errors"
	"fmt"
	"strings"
)

func InBranch(name string, n int) string {
	// The label is for people.
	label := fmt.Sprintf("%s #%d", name, n) // want "compute label only where it is used"
	if n > 3 {
		name = label
	}
	return name
}

func BelowReturn(s string, n int) []string {
	words := strings.Fields(s) // want "compute words"
	if n == 0 {
		return nil
	}
	words = append(words, "end")
	return words
}

func InExits(name string, xs []int) error {
	where := "in " + name + ": " // want "compute where"
	for _, x := range xs {
		if x < 0 {
			return errors.New(where + "negative")
		}
		if x == 7 {
			return errors.New(where + "seven")
		}
	}
	return nil
}

func shout(s string) string {
	var b strings.Builder
	for _, r := range s {
		b.WriteRune(r)
		b.WriteByte('!')
	}
	return b.String()
}

func InCase(b []byte, n int) string {
	loud := shout(string(b)) // want "compute loud"
	switch n {
	case 0:
		clear(b)
	case 1:
		if len(b) > 1 {
			b = b[1:]
		}
		n++
	default:
		n += len(loud)
	}
	return fmt.Sprint(n)
}

func AfterContinue(lines []string) (n int) {
	for _, line := range lines {
		first := strings.Split(line, ",")[0] // want "compute first"
		if len(line) < 3 {
			continue
		}
		n += len(first)
	}
	return n
}

func second(s string, wanted bool) string {
	word := strings.Fields(s)[1] // want "assumes that strings.Fields(s)[1] always returns"
	if wanted {
		return word
	}
	return ""
}

func Replaced(s, custom string) string {
	title := strings.ToUpper(s) // want "compute title"
	if custom != "" {
		title = custom
	}
	return title
}

type Item struct {
	Name  string
	Quiet bool
}

func SamePointer(item *Item) string {
	label := "<" + item.Name + ">" // want "compute label"
	if item.Quiet {
		return ""
	}
	return label
}

func otherPointer(item, other *Item) string {
	label := "<" + item.Name + ">" // want "assumes that \"<\" + item.Name + \">\" always returns, and never panics"
	if other.Quiet {
		return ""
	}
	return label
}

func beforeRefill(word string, refill func() bool) string {
	key := "word:" + word // want "assumes that key is not made from a string that is a view"
	if refill() {
		return key
	}
	return ""
}

func ownText(b []byte, n int, refill func() bool) string {
	word := string(b)
	key := fmt.Sprint(word, n) // want "compute key"
	if refill() {
		return key
	}
	return word
}
