package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/whet/whet/internal/gocode/workspace/replica"
)

// A scratch is a private folder that is removed at the end of a run.
//
// Its name depends only on the project, because the build cache keys a package
// by its folder: under a random name every run would compile everything.
type scratch struct {
	dir    string
	lock   *os.File
	serial atomic.Int64 // of the last file that was named
}

func newScratch(project string) (*scratch, error) {
	// The go command ignores an overlay below a symbolic link.
	parent, err := realPath(os.TempDir())
	if err != nil {
		return nil, err
	}
	for n := 0; ; n++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %s %d", os.Getuid(), project, n))
		s := &scratch{dir: filepath.Join(parent, fmt.Sprintf("whet-%x", sum[:4]))}
		s.removeIfAbandoned()
		switch err := os.Mkdir(s.dir, 0o700); {
		case errors.Is(err, fs.ErrExist):
			continue // another run has it
		case err != nil:
			return nil, err
		}
		if err := s.claim(); err != nil {
			return nil, errors.Join(err, s.remove())
		}
		return s, nil
	}
}

// claim locks the folder. The lock gets its name only once it is held, so that
// no other run can find it free.
func (s *scratch) claim() (err error) {
	if err := os.Mkdir(s.tmp(), 0o700); err != nil {
		return err
	}
	pending := s.lockFile() + ".new"
	if err := os.WriteFile(pending, nil, 0o600); err != nil {
		return err
	}
	s.lock = tryLock(pending)
	if s.lock == nil {
		return nil // no locks here, so nobody will take the folder for abandoned
	}
	return os.Rename(pending, s.lockFile())
}

// removeIfAbandoned clears what a killed run left.
func (s *scratch) removeIfAbandoned() {
	if info, err := os.Lstat(s.dir); err != nil || !info.IsDir() {
		return
	}
	s.lock = tryLock(s.lockFile())
	if s.lock != nil {
		_ = s.remove() // on failure the caller takes the next name
	}
}

func (s *scratch) lockFile() string { return filepath.Join(s.dir, "lock") }

// tmp is the temporary folder of child processes, so that what they leave goes too.
func (s *scratch) tmp() string { return filepath.Join(s.dir, "tmp") }

func (s *scratch) remove() error {
	defer s.lock.Close()
	return replica.RemoveAll(s.dir)
}
