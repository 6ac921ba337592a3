package workspace

// This file puts on a stage the files that a command's arguments name.

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// maxNamedBytes bounds the files that arguments bring in, as one may name a home folder.
const maxNamedBytes = maxCopyBytes / 2

// beforePath matches what may come before a path in an argument: "-o=", "key=", "-o" or "@".
var beforePath = lazy.Regexp(`^([^=/\\]*=@?|@|-[A-Za-z](?:/|\.\.))`)

// addArgument adds what an argument may name, and returns the argument as it must read on the stage.
func (s *Stage) addArgument(arg string) (string, error) {
	prefix := beforePath().FindString(arg)
	if isGluedFlag := strings.HasPrefix(prefix, "-") && !strings.Contains(prefix, "="); isGluedFlag {
		prefix = prefix[:len("-o")]
	}
	if exists(resolve(s.head.ws.Dir, arg)) {
		prefix = ""
	}
	paths := []string{arg[len(prefix):]}
	if !exists(resolve(s.head.ws.Dir, paths[0])) {
		paths = strings.Split(paths[0], ",")
	}
	for i, path := range paths {
		path, isPattern := strings.CutSuffix(path, "/...")
		staged, err := s.addPath(path)
		if err != nil {
			return "", err
		}
		if paths[i] = staged; isPattern {
			paths[i] += "/..."
		}
	}
	return s.withProjectStaged(prefix + strings.Join(paths, ",")), nil
}

// withProjectStaged points at the stage any path into the project that is only part of an
// argument, as in a URL.
func (s *Stage) withProjectStaged(arg string) string {
	if strings.Contains(arg, s.root()) {
		return arg
	}
	project := s.head.ws.project.anchor + string(filepath.Separator)
	return strings.ReplaceAll(arg, project, s.pathOf(project)+string(filepath.Separator))
}

// addPath adds a file or a folder, or if there is none yet the folder that it would go in.
// It returns the path as it must read on the stage. A word that is no path stays as it is.
func (s *Stage) addPath(typed string) (string, error) {
	path := resolve(s.head.ws.Dir, typed)
	nearest := path
	for !exists(nearest) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
	}
	info, _ := os.Stat(nearest) // a link that leads nowhere has none
	isOrdinary := info != nil && (info.IsDir() || info.Mode().IsRegular())
	if !isOrdinary || isSystemPath(nearest) {
		return typed, nil
	}
	resolved, err := realPath(nearest)
	if err != nil {
		return "", err
	}
	// A file's last name stays, as a program may go by the extension of a link.
	place := resolved
	if folder, err := realPath(filepath.Dir(nearest)); err == nil && !info.IsDir() {
		place = filepath.Join(folder, filepath.Base(nearest))
	}
	isCopied := s.files.Has(s.pathOf(resolved)) && within(resolved, s.head.ws.project.root)
	switch {
	case nearest != path && info.IsDir():
		s.files.AddFolder(s.pathOf(place))
	case isCopied && s.files.Has(s.pathOf(place)):
	default:
		if err := s.addTree(resolved, place); err != nil {
			return "", err
		}
	}
	if !filepath.IsAbs(typed) && place == nearest {
		return typed, nil
	}
	staged := s.pathOf(rebase(path, nearest, place))
	if os.IsPathSeparator(typed[len(typed)-1]) {
		staged += typed[len(typed)-1:]
	}
	return staged, nil
}

// isSystemPath reports whether a path is the root or holds no ordinary files. A word such
// as "/users" has only the root in common with the disk, and is taken for no path.
func isSystemPath(path string) bool {
	isBelow := func(folder string) bool { return within(path, folder) }
	return path == filepath.Dir(path) || slices.ContainsFunc([]string{"/dev", "/proc", "/sys"}, isBelow)
}

// addTree adds a file or a folder, as the user's path place.
func (s *Stage) addTree(source, place string) error {
	ws := s.head.ws
	isProject := source == s.head.root
	return filepath.WalkDir(source, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return unlessUnreadable(err)
		}
		staged := s.pathOf(rebase(path, source, place))
		switch {
		case d.IsDir() && !isProject && (path == ws.scratch.dir || path == ws.project.root):
			return filepath.SkipDir
		case d.IsDir():
			s.files.AddFolder(staged)
		case d.Type()&fs.ModeSymlink != 0:
			return s.addLink(path, staged, place)
		case d.Type().IsRegular() && isProject:
			s.files.AddFile(staged, path)
		case d.Type().IsRegular():
			return s.addNamedFile(staged, path)
		}
		return nil
	})
}

// addLink keeps a link on the stage if it leads into the project, or into the folder that it came with.
func (s *Stage) addLink(link, staged, folder string) error {
	target, err := os.Readlink(link)
	if err != nil {
		return err
	}
	target = s.head.UserPath(resolve(filepath.Dir(link), target))
	if within(target, s.head.ws.project.root) || within(target, folder) {
		target = s.pathOf(target)
	}
	s.files.AddLink(staged, target)
	return nil
}

func (s *Stage) addNamedFile(staged, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return unlessUnreadable(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if s.addedSize += info.Size(); s.addedSize > maxNamedBytes {
		return fmt.Errorf("the arguments name over %d GiB of files; name fewer", maxNamedBytes>>30)
	}
	s.files.AddFile(staged, path)
	return nil
}
