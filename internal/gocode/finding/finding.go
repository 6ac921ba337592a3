// Package finding is what a command has to say about a place in the user's
// code, in a form that any report can take.
package finding

// A Finding is one thing to say about some lines.
type Finding struct {
	Kind  Kind
	Level Level
	// Path is relative to the repository's root, with slashes.
	Path string
	// Lines are those of the user's source as it was found. EndLine may be 0.
	Line, EndLine int
	// Columns count UTF-16 code units from 1, and EndColumn is the first that is left out.
	// Both are 0 for whole lines.
	Column, EndColumn int

	Function string
	Message  string // plain text
	Fix      *Fix   // nil if there is none that can be applied by itself
	Related  []Related
}

// A Related is another line that a finding is about.
type Related struct {
	Path    string // as a finding's
	Line    int
	Message string
}

// A Kind is a sort of finding, with the text that explains it.
type Kind struct {
	Name    string // "hoist-regexp"
	Summary string // one line
	Help    string // Markdown
}

// A Level says how much a finding matters. Its values are SARIF's.
type Level string

// The levels.
const (
	Note    Level = "note"
	Warning Level = "warning"
	Error   Level = "error"
)

// A Fix is changes that must be made together.
type Fix struct {
	Description string
	Changes     []Change
}

// A Change gives a file's whole text, before and after.
type Change struct {
	Path     string // as a finding's
	Old, New string
}
