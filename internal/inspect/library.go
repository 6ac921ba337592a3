package inspect

import (
	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/source"
)

// A Library is the folders in which a server may look for the code of strangers'
// profiles. The zero value has none.
type Library struct{ folders []string }

// NewLibrary fails if a folder is missing.
func NewLibrary(dirs []string) (*Library, error) {
	folders, err := absoluteFolders(dirs)
	return &Library{folders}, err
}

// Subject returns one that reads nothing outside the folders, and runs nothing.
func (l *Library) Subject(name string, head, base *prof.Profile) *Subject {
	return NewSubject(name, head, base, source.NewFinder(source.Roots{Modules: l.folders}))
}
