package main

import (
	"fmt"
	"strings"
)

// A document is Markdown, with a blank line between its blocks.
type document struct{ strings.Builder }

func (d *document) block(format string, args ...any) {
	if d.Len() > 0 {
		d.WriteString("\n")
	}
	fmt.Fprintln(d, fmt.Sprintf(format, args...))
}

// table takes an 'l', 'c' or 'r' for each column. The first row is the header.
func (d *document) table(align string, rows [][]string) {
	lines := []string{tableRow(rows[0]), "|" + strings.NewReplacer("l", ":--|", "c", ":-:|", "r", "--:|").Replace(align)}
	for _, row := range rows[1:] {
		lines = append(lines, tableRow(row))
	}
	d.block("%s", strings.Join(lines, "\n"))
}

func tableRow(cells []string) string {
	return "| " + strings.Join(cells, " | ") + " |"
}

// fold hides what write adds until a reader asks for it.
func (d *document) fold(summary string, write func()) {
	d.block("<details><summary>%s</summary>", summary)
	write()
	d.block("</details>")
}

// code keeps text from a file or a router from being read as Markdown, and short.
func code(text string) string {
	const limit = 160
	runes := []rune(strings.Join(strings.Fields(strings.NewReplacer("`", "'", "|", "¦").Replace(text)), " "))
	if len(runes) > limit {
		runes = append(runes[:limit], '…')
	}
	return "`" + string(runes) + "`"
}
