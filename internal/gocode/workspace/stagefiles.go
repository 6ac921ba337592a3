package workspace

// This file puts the user's files on a stage. The rule is that a path leads, on the stage,
// to the copy of what it leads to on the disk. So each folder and link on its way is on the
// stage too, and no link leads off it, except to what has no copy.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// maxNamedBytes bounds the files that arguments and links bring in, as one may name a home folder.
const maxNamedBytes = maxCopyBytes / 2

var errTooMuch = fmt.Errorf("the files outside the project come to over %d GiB", maxNamedBytes>>30)

// follow walks a path from a folder as the system would, and adds the folders and links that
// it passes. It returns the place that it comes to, which is free of links and need not exist,
// and whether a ".." was taken at the root.
func (s *Stage) follow(from, path string) (place string, passesRoot bool) {
	place = from
	if volume := filepath.VolumeName(path); filepath.IsAbs(path) {
		place, path = volume+string(filepath.Separator), path[len(volume):]
	}
	for _, name := range splitNames(path) {
		passesRoot = passesRoot || name == ".." && isRoot(place)
		if place = filepath.Join(place, name); isSystemPath(place) {
			continue // where links, such as /dev/stdout, differ from process to process
		}
		if target, err := os.Readlink(place); err == nil {
			place = s.addLink(place, target)
		} else if info, err := os.Lstat(place); err == nil && info.IsDir() {
			s.files.AddFolder(s.pathOf(place))
		}
	}
	return place, passesRoot
}

// addLink returns the place that a link leads to, but does not add what is there.
func (s *Stage) addLink(link, target string) (place string) {
	if place, ok := s.links[link]; ok {
		return place
	}
	s.links[link] = link // which ends a circle of links
	place, _ = s.follow(filepath.Dir(link), target)
	s.links[link] = place
	if isSpecial(place) {
		s.files.AddLink(s.pathOf(link), place)
	} else {
		s.files.AddLink(s.pathOf(link), s.pathOf(place))
	}
	return place
}

func isRoot(path string) bool { return path == filepath.Dir(path) }

func isSystemPath(path string) bool {
	return slices.ContainsFunc([]string{"/dev", "/proc", "/sys"}, func(folder string) bool { return within(path, folder) })
}

// isSpecial reports whether a place can have no copy, as a device, a pipe or a socket cannot.
func isSpecial(place string) bool {
	info, err := os.Lstat(place)
	return isSystemPath(place) || err == nil && info.Mode()&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0
}

// addProject adds the working tree's files, and all that its links lead to.
func (s *Stage) addProject() error {
	var links []string
	err := filepath.WalkDir(s.head.root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return unlessUnreadable(err)
		}
		place := s.head.UserPath(path)
		switch {
		case d.IsDir():
			s.files.AddFolder(s.pathOf(place))
		case d.Type().IsRegular():
			s.files.AddFile(s.pathOf(place), path)
		case d.Type()&fs.ModeSymlink != 0:
			links = append(links, place)
		}
		// The tree may hold only a part of a folder that is above the project's own.
		s.isAdded[place] = s.head.ws.project.holds(place)
		return nil
	})
	for _, link := range links {
		if err == nil {
			err = s.addLinkAndContent(link)
		}
		if errors.Is(err, errTooMuch) {
			return fmt.Errorf("copy what the link %s leads to, so that the command cannot write there: %w; move the link out of the project", link, err)
		}
	}
	return err
}

func (s *Stage) addLinkAndContent(link string) error {
	place, _ := s.follow(filepath.Dir(link), filepath.Base(link))
	if isSpecial(place) || isRoot(place) || s.links[place] == place {
		return nil
	}
	return s.addContent(place)
}

// addContent adds the file or the whole folder at a place, if there is one.
func (s *Stage) addContent(place string) error {
	if !exists(place) {
		return nil
	}
	return filepath.WalkDir(place, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return unlessUnreadable(err)
		}
		if s.isAdded[path] || path == s.head.ws.scratch.dir || isSystemPath(path) {
			if d.IsDir() {
				return filepath.SkipDir
			}
			return nil
		}
		s.isAdded[path] = true
		switch {
		case d.IsDir():
			s.files.AddFolder(s.pathOf(path))
		case d.Type().IsRegular():
			return s.addFile(path)
		case d.Type()&fs.ModeSymlink != 0:
			return s.addLinkAndContent(path)
		}
		return nil
	})
}

func (s *Stage) addFile(path string) error {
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
		return errTooMuch
	}
	s.files.AddFile(s.pathOf(path), path)
	return nil
}
