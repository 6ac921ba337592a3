package explain

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/prof"
)

// An activity is what a line was doing in a sample, in words. In cause, "{f}"
// has been replaced by the function that it called, and "{n}" stands for how
// many times an operation it allocated.
type activity struct {
	kind          kind
	cause, advice string
}

// A kind marks the activities that other evidence can say more about.
type kind int

const (
	other      kind = iota
	computing       // in the line's own instructions
	allocating      // a variable, new or make
	boxing
	growing // a slice
	locking
	signalling  // by a channel
	buffering   // making or growing a library's buffer
	loading     // a file, a template or the like
	calculating // in package math
	spawning    // goroutines
	coding      // JSON
	comparing
	copying
)

const (
	adviseReuse  = "allocate it once and reuse it, or let the caller pass it in"
	adviseFewer  = "call it less often, or keep its result"
	adviseBuffer = "read or write through a bufio buffer, or do it once and keep the result"
)

// A pattern gives the activity of the samples in which a line calls a function
// whose name starts with one of calls, and that, if through is set, goes on to
// call one whose name starts with one of those. "" in calls stands for any.
type pattern struct {
	calls, through string
	activity
}

// patterns is ordered: the first that fits wins.
var patterns = []pattern{
	{"", "regexp.compile", activity{loading, "compiles a regexp on each call", "compile it once and keep the *regexp.Regexp"}},
	{"", "sync.(*Mutex).lockSlow internal/sync.(*Mutex).lockSlow internal/sync.(*Mutex).unlockSlow sync.runtime_SemacquireRWMutex", contending},
	{"sync.(*Mutex).Unlock sync.(*RWMutex).Unlock sync.(*RWMutex).RUnlock", "", releasing},
	{"sync.(*Mutex) sync.(*RWMutex)", "", activity{locking, "takes a lock", adviseLock}},
	{"sync.(*WaitGroup).Wait sync.(*Cond).Wait", "", activity{other, "waits for other goroutines", "look at what they do, and give each more work at a time"}},
	{"sync.(*WaitGroup).Go golang.org/x/sync/errgroup.(*Group).Go", "", starting},
	{"sync.(*WaitGroup)", "", activity{spawning, "counts goroutines in a WaitGroup", starting.advice}},
	{"time.Sleep", "", activity{other, "sleeps", "wait for the event itself, on a channel or a sync.Cond"}},
	{"", "internal/poll.runtime_pollWait net/http.(*persistConn).roundTrip", activity{other, "waits for the network or a pipe ({f})", "make fewer round trips, or several at once"}},
	{"sync/atomic.", "", activity{other, "updates shared memory atomically", "if several cores do this, count in each goroutine and add up later"}},
	{"sync.(*Pool)", "", activity{other, "takes from or returns to a sync.Pool", "pool only what is costly to make"}},
	{"text/template. html/template.", "text/template/parse.", parsingTemplate},
	{"text/template.New html/template.New text/template.Parse html/template.Parse text/template.(*Template).Parse html/template.(*Template).Parse", "", parsingTemplate},
	{"strings.NewReplacer strings.(*Replacer)", "strings.NewReplacer strings.(*Replacer).build", activity{other, "builds a strings.Replacer on each call", "build it once, in a package variable"}},
	{"time.LoadLocation", "", activity{loading, "loads a time zone on each call", "load it once and keep the *time.Location"}},
	{"os.ReadFile io/fs.ReadFile embed.FS.ReadFile os.ReadDir os.Open io/ioutil.ReadFile io/ioutil.ReadDir path/filepath.Walk path/filepath.Glob", "", activity{loading, "reads from the file system on each call ({f})", "read it once and keep it, if it cannot change meanwhile"}},
	{"", "runtime.cgocall", activity{other, "calls C ({f})", "profile the C code apart; if each call is brief, do more work in each"}},
	{"os.WriteFile os.Create os.(*File)", "", activity{other, "makes system calls ({f})", adviseBuffer}},
	{"", "syscall.", activity{other, "makes system calls ({f})", adviseBuffer}},

	{"runtime.convT", "", activity{boxing, "a value is boxed into an interface", "pass a concrete type or a pointer, or make the function generic"}},
	{"runtime.growslice", "", activity{growing, "slice grows {n}", "give it its capacity up front, or reuse one slice"}},
	{"runtime.moveSlice", "", activity{other, "copies a slice from the stack to the heap, as it outlives the call", "give it its capacity up front, or append to a slice that the caller passes"}},
	{"runtime.concatstring runtime.concatbyte", "", activity{other, "concatenates strings into a new one", "write the parts to a strings.Builder or straight to the output"}},
	{"runtime.slicebytetostring runtime.stringtoslicebyte", "", activity{other, "copies between string and []byte", "keep to one of the two; package bytes mirrors package strings"}},
	{"runtime.stringtoslicerune runtime.slicerunetostring runtime.intstring", "", activity{other, "converts between string and runes", "range over the string, or use package unicode/utf8"}},
	{"runtime.mapassign", "runtime.hashGrow runtime.growWork internal/runtime/maps.(*table).rehash internal/runtime/maps.(*Map).growToTable", activity{other, "map grows as it fills", "give make a size hint, or clear and reuse one map"}},
	{"runtime.mapassign", "internal/runtime/maps.(*Map).growToSmall", activity{other, "fills a new map", "use a struct for fixed keys, or clear and reuse one map"}},
	{"runtime.mapassign runtime.mapdelete", "", activity{other, "writes to a map", "write once for each key, or index a slice if the keys are small integers"}},
	{"runtime.mapaccess", "", activity{other, "looks up a map", "look up once and keep the value, or index a slice if the keys are small integers"}},
	{"runtime.mapiter runtime.mapIter", "", activity{other, "iterates over a map", "keep the entries in a slice as well"}},
	{"runtime.newobject runtime.makeslice runtime.makemap runtime.makechan runtime.mallocgc runtime.newarray", "", activity{allocating, "allocates on the heap", adviseReuse}},
	{"runtime.memmove runtime.typedmemmove runtime.typedslicecopy runtime.duffcopy runtime.wbMove", "", activity{copying, "copies memory", "copy less: share the data, or pass a pointer in place of a large value"}},
	{"runtime.memclr runtime.duffzero", "", activity{other, "clears memory", "use a smaller value, or reuse one without clearing it"}},
	{"runtime.memequal runtime.cmpstring memeqbody cmpbody runtime.efaceeq runtime.ifaceeq", "", activity{comparing, "compares strings or other values", "if this is a linear search, use a map or a sorted slice"}},
	{"runtime.chan runtime.select runtime.closechan", "", activity{signalling, "uses a channel", "send batches, or buffer the channel"}},
	{"runtime.newproc", "", starting},
	{"runtime.gcWriteBarrier gcWriteBarrier runtime.wbBufFlush", "", activity{other, "stores pointers while the collector runs", "allocate less, so that it runs less often"}},
	{"runtime.decoderune runtime.countrunes", "", activity{other, "decodes UTF-8", "index bytes where only ASCII matters"}},
	{"runtime.typeAssert runtime.assertE2I runtime.interfaceSwitch runtime.getitab", "", activity{other, "asserts an interface's type", "assert once, outside the loop"}},
	{"runtime.morestack runtime.newstack", "", activity{spawning, "grows the goroutine's stack", "reuse goroutines, or recurse less deeply"}},
	{"runtime.asyncPreempt", "", computingActivity},

	{"regexp.", "", activity{other, "matches a regexp", "where the pattern is simple, a strings function or a loop is several times faster"}},
	{"fmt.Sscan fmt.Fscan", "", activity{other, "parses with {f}, by reflection", "use package strconv"}},
	{"fmt.Errorf", "", activity{other, "builds an error with fmt.Errorf", "where the text never varies, make the error once, in a package variable"}},
	{"fmt.", "", activity{other, "formats with {f}, which reads its arguments at run time", "use concatenation or package strconv on a hot path"}},
	{"encoding/binary.Read encoding/binary.Write", "", activity{other, "{f} inspects the type and allocates a buffer on each call", "read or write the bytes once, and convert them with binary.LittleEndian or BigEndian"}},
	{"encoding/json. encoding/json/v2. encoding/xml. encoding/gob.", "", activity{coding, "encodes or decodes by reflection ({f})", "use structs in place of maps, reuse an encoder, or try a faster library"}},
	{"reflect.", "", activity{other, "uses reflection ({f})", "write it for the concrete type, or with generics"}},
	{"strings.Split strings.Fields bytes.Split bytes.Fields", "", activity{other, "{f} makes a slice of all the parts", "range over them with SplitSeq or FieldsSeq, or use Cut if you need only the first"}},
	{"strings.split strings.explodeSeq bytes.split", "", activity{other, "splits text", "split once and keep the parts"}},
	{"strings.Index strings.Contains strings.Count strings.LastIndex bytes.Index bytes.Contains bytes.Count bytes.LastIndex", "", activity{other, "searches text with {f}", "search less text, or search once and keep the position"}},
	{"strings.ToLower strings.ToUpper bytes.ToLower bytes.ToUpper", "", activity{other, "changes case with {f}, which copies the text", "convert once and keep the result"}},
	{"strings.(*Builder) bytes.(*Buffer)", "runtime.growslice bytes.growSlice", activity{buffering, "buffer grows {n}", "call Grow with the final size first"}},
	{"strings.(*Builder).Grow", "", activity{other, "{f} allocates the string", "ask for no more than it needs, or write straight to the output"}},
	{"strings.(*Builder).Write", "", activity{other, "copies into a strings.Builder", "write fewer and longer pieces"}},
	{"bufio.NewReader bufio.NewWriter", "", activity{buffering, "{f} allocates a buffer", "keep one and Reset it"}},
	{"compress/", "compress/flate.NewWriter", activity{buffering, "{f} allocates the compressor's tables", "keep one writer and Reset it"}},
	{"slices.Contains slices.Index", "", activity{comparing, "scans a slice with {f}", "if the slice is long and searched often, use a map"}},
	{"bufio.(*Scanner).Scan", "runtime.makeslice", activity{other, "the Scanner allocates its buffer", "give it one that you reuse, with Buffer"}},
	{"io.ReadAll io/ioutil.ReadAll", "", activity{other, "{f} grows a buffer as it reads", "read into a buffer of the known size, or process the stream as it comes"}},
	{"sort.Slice sort.Sort sort.Stable", "", activity{other, "sorts through an interface ({f})", "use slices.Sort or slices.SortFunc"}},
	{"math.Sin math.Cos math.Tan math.Asin math.Acos math.Atan math.Exp math.Log math.Pow math.Mod math.Cbrt math.Gamma math.Erf", "", activity{calculating, "computes {f}", "reuse the result for equal arguments, or look it up in a table"}},
	{"time.Now time.Since", "", activity{other, "reads the clock", "read it once for a batch"}},
	{"log. log/slog.", "", activity{other, "logs ({f})", "log less often on this path"}},
}

const adviseLock = "hold it for less, split the data among several locks, or use an atomic"

var (
	contending        = activity{locking, "contends for a lock", adviseLock}
	releasing         = activity{locking, "releases a lock", adviseLock}
	starting          = activity{spawning, "starts a goroutine", "give each goroutine more work, or keep a bounded pool of them"}
	parsingTemplate   = activity{loading, "parses a template on each call", "parse it once and keep the template"}
	computingActivity = activity{computing, "runs its own instructions", "do less work here, or come here less often"}
)

// classify names the activity of the frames beneath a user's line, leaf first.
func classify(beneath []prof.Frame) activity {
	if len(beneath) == 0 {
		return computingActivity
	}
	called := beneath[len(beneath)-1].Call().Origin()
	found := activity{other, "calls {f}", adviseFewer}
	for _, p := range patterns {
		through := func(f prof.Frame) bool { return startsWithAny(f.Function, p.through) }
		if (p.calls == "" || startsWithAny(called, p.calls)) && (p.through == "" || slices.ContainsFunc(beneath, through)) {
			found = p.activity
			break
		}
	}
	name := symbol.AsCalled(called)
	if _, cName, ok := strings.Cut(name, "._Cfunc_"); ok {
		name = "C." + cName
	}
	found.cause = strings.ReplaceAll(found.cause, "{f}", name)
	return found
}

func startsWithAny(name, prefixes string) bool {
	for prefix := range strings.SplitSeq(prefixes, " ") {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

func classifyCall(function string) activity { return classify([]prof.Frame{{Function: function}}) }
