package inspect

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/profile/prof"
)

// maxOpenOnServer bounds memory where a folder has many builds of one name.
const maxOpenOnServer = 2

// A Library is the folders in which a server may look for the code of strangers'
// profiles. The zero value has none.
type Library struct{ folders []string }

// NewLibrary fails if a folder is missing.
func NewLibrary(dirs []string) (*Library, error) {
	folders, err := absoluteFolders(dirs)
	return &Library{folders}, err
}

// Subject returns one that reads nothing outside the folders, and runs nothing.
// It looks at them afresh, so a deploy needs no restart.
func (l *Library) Subject(name string, head, base *prof.Profile) *Subject {
	s := NewSubject(name, head, base, source.NewFinder(source.Roots{Modules: l.folders}))
	s.head.binaries = &binaries{shelf: sync.OnceValue(l.filesByName)} // The base shares its code.
	s.head.notFound = "The source is in no --source folder of the server."
	return s
}

// filesByName follows no link, so a profile's paths only choose among these files.
func (l *Library) filesByName() map[string][]string {
	byName := map[string][]string{}
	for _, dir := range l.folders {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil: // an unreadable folder only holds no candidates
			case entry.IsDir() && source.IsSkipped(name):
				return fs.SkipDir
			case entry.Type().IsRegular():
				byName[entry.Name()] = append(byName[entry.Name()], filepath.Join(dir, name))
			}
			return nil //nolint:nilerr // the walk goes on
		})
	}
	return byName
}
