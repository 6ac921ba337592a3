package check

import "slices"

// annotate gives the source of the subjects, or with a base of their changed
// files, and of any other file that has a finding.
func (c *checker) annotate() {
	mentioned := map[string]bool{}
	for _, f := range slices.Concat(c.report.Findings, c.report.Notes) {
		mentioned[f.Path] = true
		for _, a := range f.Accesses {
			mentioned[a.Path] = true
		}
	}
	for _, pkg := range c.head.Packages {
		measured := slices.Contains(c.subjects, pkg) && !c.broken[pkg] && !c.blind[pkg]
		for _, file := range pkg.Files() {
			s, covered := c.head.source(file), measured && isCode(file)
			isInScope := c.base == nil || len(c.diff.lines[file]) > 0
			showsCoverage := covered && isInScope && !s.Generated
			if showsCoverage || mentioned[c.head.tree.ShortPath(file)] {
				c.report.Files = append(c.report.Files, c.annotated(file, covered))
			}
		}
	}
}

func (c *checker) annotated(file string, covered bool) File {
	s, annotated := c.head.source(file), File{Path: c.head.tree.ShortPath(file)}
	var reach map[int]Reach
	if covered {
		reach = s.reach(c.blocks(file))
	}
	for i, text := range s.Lines {
		line := Line{Text: text, Reach: reach[i+1], Changed: c.diff != nil && c.diff.lines[file][i+1]}
		if line.Reach != NoCode {
			line.Heat = c.heat.share(file, i+1)
		}
		annotated.Lines = append(annotated.Lines, line)
	}
	return annotated
}
