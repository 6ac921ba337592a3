package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isStdout holds too for a file that stdout is redirected to, where a second
// writer would overwrite the first.
func isStdout(path string) bool {
	return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || isFileOf(os.Stdout, path)
}

func isFileOf(stream *os.File, path string) bool {
	a, errA := stream.Stat()
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && a.Mode().IsRegular() && os.SameFile(a, b)
}

// sameFile reports whether two paths lead to one regular file.
func sameFile(x, y string) bool {
	a, errA := os.Stat(x)
	b, errB := os.Stat(y)
	return errA == nil && errB == nil && a.Mode().IsRegular() && os.SameFile(a, b)
}

// samePath is sameFile for files that may not exist yet.
func samePath(x, y string) bool {
	if _, err := os.Stat(x); err == nil {
		return sameFile(x, y)
	}
	a, errA := filepath.Abs(x)
	b, errB := filepath.Abs(y)
	return errA == nil && errB == nil && a == b
}

// checkName catches an unset variable, and a flag that took the next argument
// because its own was forgotten.
func checkName(path, kind string) error {
	switch {
	case path == "":
		return fmt.Errorf("the path is empty; give a %s", kind)
	case strings.HasPrefix(path, "-") || strings.HasSuffix(path, "..."):
		return fmt.Errorf("%s does not look like a %s; give one", path, kind)
	}
	return nil
}

// checkNotInput refuses a flag's path if it leads to one of the files that are read.
func checkNotInput(flag, path string, inputs []string) error {
	if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(path, input) }) {
		return fmt.Errorf("--%s would overwrite the input %s; give another file", flag, path)
	}
	return nil
}

// checkFile finds out whether a file can be written, and leaves it as it is.
func checkFile(path string) error {
	if err := checkName(path, "file"); err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return checkWritable(filepath.Dir(path))
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder; give a file", path)
	case !info.Mode().IsRegular():
		return nil // opening a pipe would block, and closing it would end its reader
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return f.Close()
}

// checkFolder finds out whether a folder can be made and written in.
func checkFolder(path string) error {
	if err := checkName(path, "folder"); err != nil {
		return err
	}
	for {
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist) && filepath.Dir(path) != path:
			path = filepath.Dir(path)
		case err != nil:
			return err
		case !info.IsDir():
			return fmt.Errorf("%s is a file; give a folder", path)
		default:
			return checkWritable(path)
		}
	}
}

func checkWritable(dir string) error {
	probe, err := os.CreateTemp(dir, ".whet")
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s; make it first", dir)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("can't write in %s: %w", dir, cause.Err)
	}
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func saveFile(path string, data []byte) error {
	return streamFile(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// streamFile writes in place, so that links, pipes and devices work. It adds to a
// file that others write to as well, and removes a new one that it can't finish.
func streamFile(path string, write func(io.Writer) error) error {
	mode := os.O_TRUNC
	if sameFile(path, os.Getenv("GITHUB_STEP_SUMMARY")) || isFileOf(os.Stderr, path) {
		mode = os.O_APPEND
	}
	_, err := os.Lstat(path)
	isNew := err != nil
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	err = errors.Join(write(f), f.Close())
	if err != nil && isNew {
		return errors.Join(err, os.Remove(path))
	}
	return err
}
