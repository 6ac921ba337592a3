package fixture

import "strings"

const slash = "/"

func Escape(s string) string {
	return strings.NewReplacer(slash, "%2f", " ", "+").Replace(s) // want "as escapeReplacer"
}

func Lines(lines []string) string {
	const dash = "--"
	// Longer patterns come first.
	punctuation := strings.NewReplacer( // want "as punctuationReplacer"
		dash, "—", // an em dash
		"-", "–",
	)
	var out strings.Builder
	for _, line := range lines {
		punctuation.WriteString(&out, line)
	}
	return punctuation.Replace(out.String())
}
