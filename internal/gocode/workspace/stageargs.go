package workspace

// This file finds the paths in a command's arguments, and points them at the stage.

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// delimiters may stand before and after a path that is part of an argument. A file's name may hold them too.
const delimiters = "=:,;@?|<>()[]{}'\" \t\n"

var (
	// gluedFlag matches a flag and the start of a path, as in "-o/tmp/out" and "-I../include".
	gluedFlag = lazy.Regexp(`^(-[A-Za-z]+)(?:[/\\]|\.\.)`)
	// urlScheme matches what comes before a URL's host, or before its path if it is of this machine.
	urlScheme = lazy.Regexp(`^(?:file://localhost|[A-Za-z][A-Za-z0-9+.-]*://)`)
)

// addArgument adds all that an argument may name, and returns it as it must read on the stage.
// How the program parses it is not known, so each part between delimiters is tried as a path.
func (s *Stage) addArgument(arg string) (string, error) {
	var staged strings.Builder
	rest := arg
	if flag := gluedFlag().FindStringSubmatch(arg); flag != nil {
		staged.WriteString(flag[1])
		rest = arg[len(flag[1]):]
	}
	for rest != "" {
		if scheme := urlScheme().FindString(rest); scheme != "" {
			staged.WriteString(scheme)
			rest = rest[len(scheme):]
		}
		end := pathLength(s.head.ws.Dir, rest)
		path, err := s.addPath(rest[:end])
		if err != nil {
			return "", err
		}
		next := min(end+1, len(rest))
		staged.WriteString(path + rest[end:next])
		rest = rest[next:]
	}
	return staged.String(), nil
}

// pathLength returns how much of a text to take for a path from dir: up to the first
// delimiter that is in no name on the disk.
func pathLength(dir, text string) int {
	const longestName = 255
	if filepath.IsAbs(text) {
		dir = ""
	} else {
		dir += string(filepath.Separator)
	}
	found := len(filepath.VolumeName(text))
	for end := found + 1; end <= min(len(text), found+1+longestName); end++ {
		mayEndName := end == len(text) || os.IsPathSeparator(text[end]) || strings.IndexByte(delimiters, text[end]) >= 0
		if mayEndName && exists(dir+text[:end]) {
			found = end
		}
	}
	if more := strings.IndexAny(text[found:], delimiters); more >= 0 {
		return found + more
	}
	return len(text)
}

// addPath adds a file or a folder, or if there is none yet the folder that it would go in.
// It returns the path as it must read on the stage.
func (s *Stage) addPath(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	path, _ := strings.CutSuffix(typed, "/...") // a package pattern
	if isWord(path) {
		if !exists(path) {
			s.words = append(s.words, path)
		}
		return typed, nil
	}
	place, passesRoot := s.follow(s.head.ws.Dir, path)
	if isSpecial(place) {
		return place, nil
	}
	err := s.addContent(place)
	switch {
	case passesRoot: // above which the stage has more folders
		return s.pathOf(place) + typed[len(strings.TrimRight(path, "/")):], err
	case filepath.IsAbs(typed):
		volume := filepath.VolumeName(typed)
		return s.pathOf(volume) + typed[len(volume):], err // not cleaned, as ".." may follow a link
	}
	return typed, err
}

// isWord reports whether an absolute path has only the root in common with the disk, as "/users" may.
// It is then taken for no path.
func isWord(path string) bool {
	volume := filepath.VolumeName(path)
	names := splitNames(path[len(volume):])
	return filepath.IsAbs(path) && (len(names) == 0 || !exists(volume+string(filepath.Separator)+names[0]))
}

func splitNames(path string) []string {
	return strings.FieldsFunc(filepath.ToSlash(path), func(r rune) bool { return r == '/' })
}
