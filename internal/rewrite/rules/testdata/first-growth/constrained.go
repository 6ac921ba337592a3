//go:build !plan9

package fixture

func (s *split) inSomeBuilds(text string) {
	s.both.WriteString(text) // want "without this file"
}
