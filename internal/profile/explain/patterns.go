package explain

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

const (
	adviseReuse  = "allocate it once and reuse it, or let the caller pass it in"
	adviseFewer  = "call it less often, or keep its result"
	adviseBuffer = "read or write through a bufio buffer, or do it once and keep the result"
	adviseLock   = "hold it for less, split the data among several locks, or use an atomic"
)

// A pattern gives the activity of the samples in which a line calls a function
// whose name starts with one of calls, and that, if through is set, goes on to
// call one whose name starts with one of those. "" in calls stands for any.
type pattern struct {
	calls, through string
	activity
}

// fits takes the function that a line calls, and all the frames beneath the line.
func (p pattern) fits(called string, beneath []prof.Frame) bool {
	if p.calls != "" && !startsWithAny(called, p.calls) {
		return false
	}
	isThrough := func(f prof.Frame) bool { return startsWithAny(f.Function, p.through) }
	return p.through == "" || slices.ContainsFunc(beneath, isThrough)
}

// startsWithAny takes prefixes that are parted by spaces.
func startsWithAny(name, prefixes string) bool {
	for prefix := range strings.SplitSeq(prefixes, " ") {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// patterns is ordered: the first that fits wins.
var patterns = []pattern{
	// Loading, waiting and system calls, which explain more than whatever they allocate or copy.
	{
		through:  "regexp.compile",
		activity: activity{loading, "compiles a regexp on each call", "compile it once and keep the *regexp.Regexp"},
	},
	{
		through: "sync.(*Mutex).lockSlow internal/sync.(*Mutex).lockSlow internal/sync.(*Mutex).unlockSlow " +
			"sync.runtime_SemacquireRWMutex",
		activity: contending,
	},
	{calls: "sync.(*Mutex).Unlock sync.(*RWMutex).Unlock sync.(*RWMutex).RUnlock", activity: releasing},
	{
		calls:    "sync.(*Mutex) sync.(*RWMutex)",
		activity: activity{locking, "takes a lock", adviseLock},
	},
	{
		calls: "sync.(*WaitGroup).Wait sync.(*Cond).Wait",
		activity: activity{other, "waits for other goroutines",
			"look at what they do, and give each more work at a time"},
	},
	{calls: "sync.(*WaitGroup).Go golang.org/x/sync/errgroup.(*Group).Go", activity: starting},
	{
		calls:    "sync.(*WaitGroup)",
		activity: activity{spawning, "counts goroutines in a WaitGroup", starting.advice},
	},
	{
		calls:    "time.Sleep",
		activity: activity{other, "sleeps", "wait for the event itself, on a channel or a sync.Cond"},
	},
	{
		through: "internal/poll.runtime_pollWait net/http.(*persistConn).roundTrip",
		activity: activity{other, "waits for the network or a pipe ({f})",
			"make fewer round trips, or several at once"},
	},
	{
		calls: "sync/atomic.",
		activity: activity{other, "updates shared memory atomically",
			"if several cores do this, count in each goroutine and add up later"},
	},
	{
		calls:    "sync.(*Pool)",
		activity: activity{other, "takes from or returns to a sync.Pool", "pool only what is costly to make"},
	},
	{calls: "text/template. html/template.", through: "text/template/parse.", activity: parsingTemplate},
	{
		calls: "text/template.New html/template.New text/template.Parse html/template.Parse " +
			"text/template.(*Template).Parse html/template.(*Template).Parse",
		activity: parsingTemplate,
	},
	{
		calls:    "strings.NewReplacer strings.(*Replacer)",
		through:  "strings.NewReplacer strings.(*Replacer).build",
		activity: activity{other, "builds a strings.Replacer on each call", "build it once, in a package variable"},
	},
	{
		calls:    "time.LoadLocation",
		activity: activity{loading, "loads a time zone on each call", "load it once and keep the *time.Location"},
	},
	{
		calls: "os.ReadFile io/fs.ReadFile embed.FS.ReadFile os.ReadDir os.Open io/ioutil.ReadFile " +
			"io/ioutil.ReadDir path/filepath.Walk path/filepath.Glob",
		activity: activity{loading, "reads from the file system on each call ({f})",
			"read it once and keep it, if it cannot change meanwhile"},
	},
	{
		through: "runtime.cgocall",
		activity: activity{other, "calls C ({f})",
			"profile the C code apart; if each call is brief, do more work in each"},
	},
	{
		calls:    "os.WriteFile os.Create os.(*File)",
		activity: activity{other, "makes system calls ({f})", adviseBuffer},
	},
	{
		through:  "syscall.",
		activity: activity{other, "makes system calls ({f})", adviseBuffer},
	},

	// What the runtime does for the statements of the line itself.
	{
		calls: "runtime.convT",
		activity: activity{boxing, "a value is boxed into an interface",
			"pass a concrete type or a pointer, or make the function generic"},
	},
	{
		calls:    "runtime.growslice",
		activity: activity{growing, "slice grows {n}", "give it its capacity up front, or reuse one slice"},
	},
	{
		calls: "runtime.moveSlice",
		activity: activity{other, "copies a slice from the stack to the heap, as it outlives the call",
			"give it its capacity up front, or append to a slice that the caller passes"},
	},
	{
		calls: "runtime.concatstring runtime.concatbyte",
		activity: activity{other, "concatenates strings into a new one",
			"write the parts to a strings.Builder or straight to the output"},
	},
	{
		calls: "runtime.slicebytetostring runtime.stringtoslicebyte",
		activity: activity{other, "copies between string and []byte",
			"keep to one of the two; package bytes mirrors package strings"},
	},
	{
		calls: "runtime.stringtoslicerune runtime.slicerunetostring runtime.intstring",
		activity: activity{other, "converts between string and runes",
			"range over the string, or use package unicode/utf8"},
	},
	{
		calls: "runtime.mapassign",
		through: "runtime.hashGrow runtime.growWork internal/runtime/maps.(*table).rehash " +
			"internal/runtime/maps.(*Map).growToTable",
		activity: activity{other, "map grows as it fills", "give make a size hint, or clear and reuse one map"},
	},
	{
		calls:    "runtime.mapassign",
		through:  "internal/runtime/maps.(*Map).growToSmall",
		activity: activity{other, "fills a new map", "use a struct for fixed keys, or clear and reuse one map"},
	},
	{
		calls: "runtime.mapassign runtime.mapdelete",
		activity: activity{other, "writes to a map",
			"write once for each key, or index a slice if the keys are small integers"},
	},
	{
		calls: "runtime.mapaccess",
		activity: activity{other, "looks up a map",
			"look up once and keep the value, or index a slice if the keys are small integers"},
	},
	{
		calls:    "runtime.mapiter runtime.mapIter",
		activity: activity{other, "iterates over a map", "keep the entries in a slice as well"},
	},
	{
		calls: "runtime.newobject runtime.makeslice runtime.makemap runtime.makechan runtime.mallocgc " +
			"runtime.newarray",
		activity: activity{allocating, "allocates on the heap", adviseReuse},
	},
	{
		calls: "runtime.memmove runtime.typedmemmove runtime.typedslicecopy runtime.duffcopy runtime.wbMove",
		activity: activity{copying, "copies memory",
			"copy less: share the data, or pass a pointer in place of a large value"},
	},
	{
		calls:    "runtime.memclr runtime.duffzero",
		activity: activity{other, "clears memory", "use a smaller value, or reuse one without clearing it"},
	},
	{
		calls: "runtime.memequal runtime.cmpstring memeqbody cmpbody runtime.efaceeq runtime.ifaceeq",
		activity: activity{comparing, "compares strings or other values",
			"if this is a linear search, use a map or a sorted slice"},
	},
	{
		calls:    "runtime.chan runtime.select runtime.closechan",
		activity: activity{signalling, "uses a channel", "send batches, or buffer the channel"},
	},
	{calls: "runtime.newproc", activity: starting},
	{
		calls: "runtime.gcWriteBarrier gcWriteBarrier runtime.wbBufFlush",
		activity: activity{other, "stores pointers while the collector runs",
			"allocate less, so that it runs less often"},
	},
	{
		calls:    "runtime.decoderune runtime.countrunes",
		activity: activity{other, "decodes UTF-8", "index bytes where only ASCII matters"},
	},
	{
		calls:    "runtime.typeAssert runtime.assertE2I runtime.interfaceSwitch runtime.getitab",
		activity: activity{other, "asserts an interface's type", "assert once, outside the loop"},
	},
	{
		calls:    "runtime.morestack runtime.newstack",
		activity: activity{spawning, "grows the goroutine's stack", "reuse goroutines, or recurse less deeply"},
	},
	{calls: "runtime.asyncPreempt", activity: computingActivity},

	// Calls of the standard library.
	{
		calls: "regexp.",
		activity: activity{other, "matches a regexp",
			"where the pattern is simple, a strings function or a loop is several times faster"},
	},
	{
		calls:    "fmt.Sscan fmt.Fscan",
		activity: activity{other, "parses with {f}, by reflection", "use package strconv"},
	},
	{
		calls: "fmt.Errorf",
		activity: activity{other, "builds an error with fmt.Errorf",
			"where the text never varies, make the error once, in a package variable"},
	},
	{
		calls: "fmt.",
		activity: activity{other, "formats with {f}, which reads its arguments at run time",
			"use concatenation or package strconv on a hot path"},
	},
	{
		calls: "encoding/binary.Read encoding/binary.Write",
		activity: activity{other, "{f} inspects the type and allocates a buffer on each call",
			"read or write the bytes once, and convert them with binary.LittleEndian or BigEndian"},
	},
	{
		calls: "encoding/json. encoding/json/v2. encoding/xml. encoding/gob.",
		activity: activity{coding, "encodes or decodes by reflection ({f})",
			"use structs in place of maps, reuse an encoder, or try a faster library"},
	},
	{
		calls:    "reflect.",
		activity: activity{other, "uses reflection ({f})", "write it for the concrete type, or with generics"},
	},
	{
		calls: "strings.Split strings.Fields bytes.Split bytes.Fields",
		activity: activity{other, "{f} makes a slice of all the parts",
			"range over them with SplitSeq or FieldsSeq, or use Cut if you need only the first"},
	},
	{
		calls:    "strings.split strings.explodeSeq bytes.split",
		activity: activity{other, "splits text", "split once and keep the parts"},
	},
	{
		calls: "strings.Index strings.Contains strings.Count strings.LastIndex bytes.Index bytes.Contains " +
			"bytes.Count bytes.LastIndex",
		activity: activity{other, "searches text with {f}", "search less text, or search once and keep the position"},
	},
	{
		calls:    "strings.ToLower strings.ToUpper bytes.ToLower bytes.ToUpper",
		activity: activity{other, "changes case with {f}, which copies the text", "convert once and keep the result"},
	},
	{
		calls:    "strings.(*Builder) bytes.(*Buffer)",
		through:  "runtime.growslice bytes.growSlice",
		activity: activity{buffering, "buffer grows {n}", "call Grow with the final size first"},
	},
	{
		calls: "strings.(*Builder).Grow",
		activity: activity{other, "{f} allocates the string",
			"ask for no more than it needs, or write straight to the output"},
	},
	{
		calls:    "strings.(*Builder).Write",
		activity: activity{other, "copies into a strings.Builder", "write fewer and longer pieces"},
	},
	{
		calls:    "bufio.NewReader bufio.NewWriter",
		activity: activity{buffering, "{f} allocates a buffer", "keep one and Reset it"},
	},
	{
		calls:    "compress/",
		through:  "compress/flate.NewWriter",
		activity: activity{buffering, "{f} allocates the compressor's tables", "keep one writer and Reset it"},
	},
	{
		calls:    "slices.Contains slices.Index",
		activity: activity{comparing, "scans a slice with {f}", "if the slice is long and searched often, use a map"},
	},
	{
		calls:    "bufio.(*Scanner).Scan",
		through:  "runtime.makeslice",
		activity: activity{other, "the Scanner allocates its buffer", "give it one that you reuse, with Buffer"},
	},
	{
		calls: "io.ReadAll io/ioutil.ReadAll",
		activity: activity{other, "{f} grows a buffer as it reads",
			"read into a buffer of the known size, or process the stream as it comes"},
	},
	{
		calls:    "sort.Slice sort.Sort sort.Stable",
		activity: activity{other, "sorts through an interface ({f})", "use slices.Sort or slices.SortFunc"},
	},
	{
		calls: "math.Sin math.Cos math.Tan math.Asin math.Acos math.Atan math.Exp math.Log math.Pow math.Mod " +
			"math.Cbrt math.Gamma math.Erf",
		activity: activity{calculating, "computes {f}",
			"reuse the result for equal arguments, or look it up in a table"},
	},
	{
		calls:    "time.Now time.Since",
		activity: activity{other, "reads the clock", "read it once for a batch"},
	},
	{
		calls:    "log. log/slog.",
		activity: activity{other, "logs ({f})", "log less often on this path"},
	},
}

var (
	contending = activity{locking, "contends for a lock", adviseLock}
	releasing  = activity{locking, "releases a lock", adviseLock}
	starting   = activity{
		spawning, "starts a goroutine", "give each goroutine more work, or keep a bounded pool of them",
	}
	parsingTemplate   = activity{loading, "parses a template on each call", "parse it once and keep the template"}
	computingActivity = activity{computing, "runs its own instructions", "do less work here, or come here less often"}
)
