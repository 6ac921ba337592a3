package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// The generated texts have about the size and the line length of four plays.
const (
	textCount    = 4
	linesPerText = 5000
)

const vocabulary = `the of and a to in is that it with as from by at not we they all when where
light rays colours colors tide harbour gulls mud hills wind rain morning evening stone river
boat rope lantern window shadow glass salt field road bell winter summer bread fire smoke
walk wait turn fall rise keep carry watch remember follow slowly again never far cold bright`

// generateTexts writes lines of random words into dir, the same each time.
func generateTexts(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	words, random := strings.Fields(vocabulary), rand.New(rand.NewPCG(1, 1))
	for i := range textCount {
		var text strings.Builder
		for range linesPerText {
			line := make([]string, 3+random.IntN(7))
			for j := range line {
				line[j] = words[random.IntN(len(words))]
			}
			sentence := strings.Join(line, " ")
			fmt.Fprintf(&text, "%s%s.\n", strings.ToUpper(sentence[:1]), sentence[1:])
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.txt", i+1)), []byte(text.String()), 0o600); err != nil {
			return err
		}
	}
	return nil
}
