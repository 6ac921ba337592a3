package explain

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/profile/advice"
	"github.com/whet/whet/internal/profile/prof"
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

// slowLocks run only when a lock is contended.
const slowLocks = "sync.(*Mutex).lockSlow internal/sync.(*Mutex).lockSlow internal/sync.(*Mutex).unlockSlow " +
	"sync.runtime_SemacquireRWMutex"

// patterns is ordered: the first that fits wins. One has a remedy only if that is right for
// any code with the activity. Those that depend on the code are in package advice.
var patterns = []pattern{
	// Loading, waiting and system calls, which explain more than whatever they allocate or copy.
	{
		through:  "regexp.compile",
		activity: working(advice.Loading, "compiles a regexp on each call"),
	},
	{calls: "sync.(*Mutex) sync.(*RWMutex)", through: slowLocks, activity: contending},
	{through: slowLocks, activity: working(advice.Locking, "contends for a lock inside {f}")},
	{calls: "sync.(*Mutex).Unlock sync.(*RWMutex).Unlock sync.(*RWMutex).RUnlock", activity: releasing},
	{
		calls:    "sync.(*Mutex) sync.(*RWMutex)",
		activity: working(advice.Locking, "takes a lock"),
	},
	{
		calls:    "sync.(*WaitGroup).Wait sync.(*Cond).Wait",
		activity: working(advice.Other, "waits for other goroutines"),
	},
	{calls: "sync.(*WaitGroup).Go golang.org/x/sync/errgroup.(*Group).Go", activity: starting},
	{
		calls:    "sync.(*WaitGroup)",
		activity: working(advice.Spawning, "counts goroutines in a WaitGroup"),
	},
	{
		calls:    "time.Sleep",
		activity: working(advice.Other, "sleeps"),
	},
	{
		through:  "internal/poll.runtime_pollWait net/http.(*persistConn).roundTrip",
		activity: working(advice.Other, "waits for the network or a pipe ({f})"),
	},
	{
		calls:    "sync/atomic.",
		activity: working(advice.Other, "updates shared memory atomically"),
	},
	{
		calls:    "sync.(*Pool)",
		activity: working(advice.Other, "takes from or returns to a sync.Pool"),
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
		activity: working(advice.Loading, "builds a strings.Replacer on each call"),
	},
	{
		calls:    "time.LoadLocation",
		activity: working(advice.Loading, "loads a time zone on each call"),
	},
	{
		calls: "os.ReadFile io/fs.ReadFile embed.FS.ReadFile os.ReadDir os.Open io/ioutil.ReadFile " +
			"io/ioutil.ReadDir path/filepath.Walk path/filepath.Glob",
		activity: working(advice.Loading, "reads from the file system on each call ({f})"),
	},
	{
		through:  "runtime.cgocall",
		activity: working(advice.Other, "calls C ({f})"),
	},
	{
		calls:    "os.WriteFile os.Create os.(*File)",
		activity: working(advice.Syscalling, "makes system calls ({f})"),
	},
	{
		through:  "syscall.",
		activity: working(advice.Syscalling, "makes system calls ({f})"),
	},

	// What the runtime does for the statements of the line itself.
	{
		calls:    "runtime.convT",
		activity: working(advice.Boxing, "a value is boxed into an interface"),
	},
	{
		calls:    "runtime.growslice",
		activity: working(advice.Growing, "slice grows {n}"),
	},
	{
		calls:    "runtime.moveSlice",
		activity: working(advice.Growing, "copies a slice from the stack to the heap, as it outlives the call"),
	},
	{
		calls:    "runtime.concatstring runtime.concatbyte",
		activity: working(advice.Concatenating, "concatenates strings into a new one"),
	},
	{
		calls:    "runtime.slicebytetostring runtime.stringtoslicebyte",
		activity: working(advice.Converting, "copies between string and []byte"),
	},
	{
		calls:    "runtime.stringtoslicerune runtime.slicerunetostring runtime.intstring",
		activity: working(advice.Converting, "converts between string and runes"),
	},
	{
		calls: "runtime.mapassign",
		through: "runtime.hashGrow runtime.growWork internal/runtime/maps.(*table).rehash " +
			"internal/runtime/maps.(*Map).growToTable",
		activity: working(advice.MapGrowing, "map grows as it fills"),
	},
	{
		calls:    "runtime.mapassign",
		through:  "internal/runtime/maps.(*Map).growToSmall",
		activity: working(advice.MapWriting, "fills a new map"),
	},
	{
		calls:    "runtime.mapassign runtime.mapdelete",
		activity: working(advice.MapWriting, "writes to a map"),
	},
	{
		calls:    "runtime.mapaccess",
		activity: working(advice.MapReading, "looks up a map"),
	},
	{
		calls:    "runtime.mapiter runtime.mapIter",
		activity: working(advice.Other, "iterates over a map"),
	},
	{
		calls: "runtime.newobject runtime.makeslice runtime.makemap runtime.makechan runtime.mallocgc " +
			"runtime.newarray",
		activity: working(advice.Allocating, "allocates on the heap"),
	},
	{
		calls:    "runtime.memmove runtime.typedmemmove runtime.typedslicecopy runtime.duffcopy runtime.wbMove",
		activity: working(advice.Copying, "copies memory"),
	},
	{
		calls:    "runtime.memclr runtime.duffzero",
		activity: working(advice.Other, "clears memory"),
	},
	{
		calls:    "runtime.memequal runtime.cmpstring memeqbody cmpbody runtime.efaceeq runtime.ifaceeq",
		activity: working(advice.Comparing, "compares strings or other values"),
	},
	{calls: "runtime.chan runtime.select", through: "runtime.gopark", activity: waitingOnChannel},
	{
		calls:    "runtime.chan runtime.select runtime.closechan",
		activity: working(advice.Signalling, "uses a channel"),
	},
	{calls: "runtime.newproc", activity: starting},
	{calls: "runtime.rand", activity: working(advice.MapWriting, "fills a new map")},
	{calls: "runtime.deferproc runtime.deferreturn", activity: working(advice.Deferring, "keeps a list of deferred calls")},
	{
		calls:    "runtime.gcWriteBarrier gcWriteBarrier runtime.wbBufFlush",
		activity: working(advice.Other, "stores pointers while the collector runs"),
	},
	{
		calls:    "runtime.decoderune runtime.countrunes",
		activity: working(advice.Other, "decodes UTF-8"),
	},
	{
		calls:    "runtime.typeAssert runtime.assertE2I runtime.interfaceSwitch runtime.getitab",
		activity: working(advice.Asserting, "asserts an interface's type"),
	},
	{
		calls:    "runtime.morestack runtime.newstack",
		activity: working(advice.Other, "grows the goroutine's stack"),
	},
	{calls: "runtime.asyncPreempt", activity: computingActivity},

	// Calls of the standard library.
	{
		calls:    "bufio. fmt.Fprint io.Copy io.WriteString",
		through:  "bytes.growSlice",
		activity: working(advice.Buffering, "the buffer that {f} writes to grows {n}"),
	},
	{
		calls:    "regexp.",
		activity: working(advice.Other, "matches a regexp"),
	},
	{
		calls:    "fmt.Sscan fmt.Fscan",
		activity: working(advice.Other, "parses with {f}, by reflection"),
	},
	{
		calls:    "fmt.Errorf",
		activity: working(advice.Other, "builds an error with fmt.Errorf"),
	},
	{
		calls:    "fmt.",
		activity: working(advice.Other, "formats with {f}, which reads its arguments at run time"),
	},
	{
		calls:    "encoding/binary.Read encoding/binary.Write",
		activity: working(advice.Other, "{f} inspects the type and allocates a buffer on each call"),
	},
	{
		calls:    "encoding/json. encoding/json/v2. encoding/xml. encoding/gob.",
		activity: working(advice.Coding, "encodes or decodes by reflection ({f})"),
	},
	{
		calls:    "reflect.",
		activity: working(advice.Other, "uses reflection ({f})"),
	},
	{
		calls:    "strings.Split strings.Fields bytes.Split bytes.Fields",
		activity: working(advice.Other, "{f} makes a slice of all the parts"),
	},
	{
		calls:    "strings.split strings.explodeSeq bytes.split",
		activity: working(advice.Other, "splits text"),
	},
	{
		calls: "strings.Index strings.Contains strings.Count strings.LastIndex bytes.Index bytes.Contains " +
			"bytes.Count bytes.LastIndex",
		activity: working(advice.Other, "searches text with {f}"),
	},
	{
		calls:    "strings.ToLower strings.ToUpper bytes.ToLower bytes.ToUpper",
		activity: working(advice.Other, "changes case with {f}, which copies the text"),
	},
	{
		calls:    "strings.(*Builder).Write bytes.(*Buffer).Write bytes.(*Buffer).ReadFrom",
		through:  "runtime.growslice runtime.makeslice bytes.growSlice",
		activity: working(advice.Buffering, "buffer grows {n}"),
	},
	{
		calls:    "strings.(*Builder).Grow bytes.(*Buffer).Grow",
		activity: working(advice.Other, "allocates the room that Grow asks for"),
	},
	{
		calls:    "strings.(*Builder).Write",
		activity: working(advice.Other, "copies into a strings.Builder"),
	},
	{
		calls:    "bufio.NewReader bufio.NewWriter",
		activity: working(advice.Buffering, "{f} allocates a buffer"),
	},
	{
		calls:   "compress/",
		through: "compress/flate.NewWriter",
		activity: working(advice.Buffering, "{f} allocates the compressor's tables").
			remedied("keep the writer, and Reset it for each use"),
	},
	{
		calls:    "slices.Contains slices.Index",
		activity: working(advice.Comparing, "scans a slice with {f}"),
	},
	{
		calls:   "bufio.(*Scanner).Scan",
		through: "runtime.makeslice",
		activity: working(advice.Other, "the Scanner allocates its buffer").
			remedied("give the Scanner a buffer that you reuse, or a smaller one, with its Buffer method"),
	},
	{
		calls:    "io.ReadAll io/ioutil.ReadAll",
		activity: working(advice.Other, "{f} grows a buffer as it reads"),
	},
	{
		calls:    "sort.Slice sort.Sort sort.Stable",
		activity: working(advice.Other, "sorts through an interface ({f})"),
	},
	{
		calls: "math.Sin math.Cos math.Tan math.Asin math.Acos math.Atan math.Exp math.Log math.Pow math.Mod " +
			"math.Cbrt math.Gamma math.Erf",
		activity: working(advice.Calculating, "computes {f}"),
	},
	{
		calls:    "time.Now time.Since",
		activity: working(advice.Other, "reads the clock"),
	},
	{
		calls:    "log. log/slog.",
		activity: working(advice.Other, "logs ({f})"),
	},
}

var (
	contending = working(advice.Locking, "contends for a lock").
			remedied("hold it for less time, or split the data among several locks")
	releasing         = working(advice.Locking, "releases a lock")
	starting          = working(advice.Spawning, "starts a goroutine")
	waitingOnChannel  = working(advice.Other, "waits on a channel")
	parsingTemplate   = working(advice.Loading, "parses a template on each call")
	computingActivity = working(advice.Computing, "runs its own instructions")
)
