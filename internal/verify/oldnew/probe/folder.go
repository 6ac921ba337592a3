package probe

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// EnvSandbox is set for a process that has a folder of its own, and a list of its accesses.
const EnvSandbox = "WHET_PROBE_SANDBOX"

// Written names the observation of what calls have done to the files in the folder.
const Written = "whetFiles"

// A FileSupply says which files a program finds in its folder. Most of the strings in the program
// name one too.
type FileSupply struct {
	Names    []string // that are always there, and in each folder that is made
	Contents []string // not empty
}

// These keep the work between two calls small.
const (
	maxGiven   = 6       // strings of a program that are taken for names
	maxListed  = 64      // files in an observation
	maxContent = 1 << 10 // bytes of one that are shown; the rest goes by its checksum
)

// A folder is a sandboxed process's own. Its methods do nothing if it is nil. They go through an
// open root, which the list of accesses leaves out, and ignore errors, as most strings are no name.
type folder struct {
	root     *os.Root
	path     string
	accesses *os.File
	taken    int64           // bytes of accesses
	loaded   map[string]bool // the names that initialisers left

	// These belong to the current program.
	supply *FileSupply
	names  []string
	given  map[string]string // the state in which each file was put there
	calls  int
}

// home is global as the working folder is.
var home *folder

func openFolder() *folder {
	if os.Getenv(EnvSandbox) == "" {
		return nil
	}
	const accessesDescriptor = 3
	f := &folder{accesses: os.NewFile(accessesDescriptor, "accesses"), loaded: map[string]bool{}}
	var err error
	if f.path, err = os.Getwd(); err == nil {
		f.root, err = os.OpenRoot(f.path)
	}
	if err != nil {
		panic(err)
	}
	for name := range f.states() {
		f.loaded[name] = true
	}
	return f
}

// takeAccesses returns those since it was last called.
func (f *folder) takeAccesses() string {
	if f == nil {
		return ""
	}
	var text []byte
	for piece := make([]byte, 256); ; {
		n, err := f.accesses.ReadAt(piece, f.taken)
		text, f.taken = append(text, piece[:n]...), f.taken+int64(n)
		if err != nil {
			return string(text)
		}
	}
}

// begin empties the folder for a program. With no supply, files are neither given nor observed.
func (f *folder) begin(supply *FileSupply, program Program) {
	if f == nil {
		return
	}
	if f.supply = supply; supply == nil {
		return
	}
	_ = os.Chdir(f.path)
	entries, _ := fs.ReadDir(f.root.FS(), ".")
	for _, entry := range entries {
		if !f.loaded[entry.Name()] {
			_ = f.root.RemoveAll(entry.Name())
		}
	}
	f.names, f.given, f.calls = nil, map[string]string{}, 0
	f.addNames(program)
}

func (f *folder) addNames(values []Value) {
	for _, v := range values {
		name := filepath.Clean(v.Text)
		isName := len(v.Text) < maxOperand && filepath.IsLocal(v.Text) && name != "."
		if isName && len(f.names) < maxGiven && !slices.Contains(f.names, name) {
			f.names = append(f.names, name)
		}
		f.addNames(v.Items)
		f.addNames(v.Then)
	}
}

// give lays out the files for a call, and describes them. Those that no call has changed get
// other contents each time, which shows a cache that goes stale.
func (f *folder) give() (description string) {
	if f == nil || f.supply == nil {
		return ""
	}
	f.calls++
	for _, name := range f.supply.Names {
		f.put(name, checksumOf(name+strings.Join(f.names, "")))
	}
	// Of four names, one stays missing, one is a folder and two are files.
	for _, name := range f.names {
		switch sum := checksumOf(name); sum % 4 {
		case 0:
		case 1:
			for i, inner := range append([]string{"a.txt"}, f.supply.Names...) {
				f.put(filepath.Join(name, inner), sum/4+i)
			}
		default:
			f.put(name, sum/4)
		}
	}
	f.takeAccesses() // its own
	return listFiles(f.given)
}

func checksumOf(text string) int { return int(crc32.ChecksumIEEE([]byte(text)) >> 2) }

func (f *folder) put(name string, choice int) {
	if f.state(name) != f.given[name] {
		return
	}
	content := f.supply.Contents[(choice+f.calls)%len(f.supply.Contents)]
	_ = f.root.MkdirAll(filepath.Dir(name), 0o755)
	if f.root.WriteFile(name, []byte(content), 0o644) != nil {
		return
	}
	// The time is the same in both versions, and tells a careful cache that the file has changed.
	modified := time.Unix(int64(checksumOf(content)), 0)
	_ = f.root.Chtimes(name, modified, modified)
	for ; name != "."; name = filepath.Dir(name) {
		f.given[name] = f.state(name)
	}
}

// state describes a file, or is empty if there is none.
func (f *folder) state(name string) string {
	info, err := f.root.Lstat(name)
	if err != nil {
		return ""
	}
	if info.IsDir() {
		return info.Mode().String()
	}
	content, _ := f.root.ReadFile(name)
	text := fmt.Sprintf("%v %q", info.Mode(), content[:min(len(content), maxContent)])
	if len(content) > maxContent {
		text += fmt.Sprintf("… of %d bytes with the checksum %d", len(content), crc32.ChecksumIEEE(content))
	}
	return text
}

func (f *folder) states() map[string]string {
	states := map[string]string{}
	_ = fs.WalkDir(rawNames{f.root}, ".", func(name string, _ fs.DirEntry, _ error) error {
		if len(states) >= len(f.given)+maxListed {
			return fs.SkipAll
		}
		if name != "." {
			states[name] = f.state(name)
		}
		return nil
	})
	return states
}

// rawNames is like [os.Root.FS], but takes names that are not UTF-8.
type rawNames struct{ root *os.Root }

func (r rawNames) Open(name string) (fs.File, error) { return r.root.Open(name) }

// observe adds the files that are not as they were given to an event.
func (f *folder) observe(event *Event) {
	if f == nil || f.supply == nil {
		return
	}
	changed := f.states()
	for name, given := range f.given {
		switch changed[name] {
		case given:
			delete(changed, name)
		case "":
			changed[name] = "removed"
		}
	}
	text := listFiles(changed)
	event.Observed = append(event.Observed, Observation{Name: Written, Text: text, Facts: []Fact{{Expr: Written, Value: text}}})
}

func listFiles(states map[string]string) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(states)) {
		items = append(items, fmt.Sprintf("%q: %s", name, states[name]))
	}
	return braced(items)
}
