package code

import (
	"go/types"
	"path"
	"strings"
)

// Each line of a list has a package's path, and then patterns for names in it, as for path.Match.
// A line without patterns means all names. The first pattern that matches decides, and one that
// starts with "!" excludes the name. So "fmt !Scan* *" is all of fmt but its Scan functions.

// harmless lists what cannot reach files, the network or other processes, unless it
// is handed something that can. All else in the standard library is refused.
const harmless = `
bufio
bytes
cmp
compress/*
container/*
context
crypto
crypto/aes
crypto/cipher
crypto/des
crypto/ecdh
crypto/ecdsa
crypto/ed25519
crypto/elliptic
crypto/hkdf
crypto/hmac
crypto/md5
crypto/pbkdf2
crypto/rand
crypto/rc4
crypto/rsa
crypto/sha*
crypto/subtle
archive/tar
archive/zip !OpenReader *
database/sql Null*
database/sql/driver
embed
encoding
encoding/*
encoding/json/*
errors
expvar
flag Bool* Duration* Float64* Int* String* Uint* Var Arg Args NArg
fmt !Scan* *
go/ast
go/constant
go/format
go/printer
go/scanner
go/token
hash
hash/*
html
html/template !*ParseFiles !*ParseGlob *
image
image/*
image/color/palette
index/suffixarray
io
io/fs
io/ioutil ReadAll NopCloser Discard
iter
log
log/slog
maps
math
math/*
math/rand/v2
mime FormatMediaType ParseMediaType Word*
mime/quotedprintable
net IP.* IPMask.* IPNet.* IPv4* IPv6* ParseIP ParseCIDR ParseMAC CIDRMask HardwareAddr.* JoinHostPort SplitHostPort *Error.*
net/http Error NotFound* Redirect* StatusText CanonicalHeaderKey DetectContentType Header.* HandlerFunc.* Cookie.* SetCookie Parse* MaxBytes* StripPrefix NewServeMux ServeMux.* NewRequest* NoBody NewResponseController ResponseController.Flush
net/http !Request.*Multipart* !Request.FormFile Request.*
net/http/httptest NewRecorder NewRequest* ResponseRecorder.*
net/mail
net/netip
net/textproto CanonicalMIMEHeaderKey MIMEHeader.* Trim* NewReader Reader.*
net/url
os Exit Getenv LookupEnv Expand* Getpid Args Stdout Stderr File.Write File.WriteString IsExist IsNotExist IsPermission IsTimeout IsPathSeparator *Error.*
path
path/filepath Base Clean Dir Ext FromSlash IsAbs IsLocal Join Match Rel Split SplitList ToSlash VolumeName
reflect !NewAt *
regexp
regexp/syntax
runtime GOMAXPROCS NumCPU Gosched GC KeepAlive Caller* FuncForPC Func.* Frames.* Stack Version
runtime/debug Stack
slices
sort
strconv
strings
sync
sync/atomic
syscall Errno.*
testing/iotest
text/scanner
text/tabwriter
text/template !*ParseFiles !*ParseGlob *
text/template/parse
time
unicode
unicode/*
unique
unsafe
weak
`

// changesSystem lists what a package's initialisers must not call.
const changesSystem = `
os Ch* Create* Link Mkdir* OpenFile Remove* Rename StartProcess Symlink Truncate WriteFile CopyFS Process.* Root.*
os/exec Cmd.Run Cmd.Start Cmd.*Output
io/ioutil WriteFile Temp*
net Dial* Listen* Lookup* Resolver.*
net/http Get Head Post* Client.* ListenAndServe* Serve ServeTLS Server.*
net/rpc Dial*
net/smtp
crypto/tls Dial* Listen
database/sql DB.Exec* DB.Query* DB.Ping* DB.Begin* DB.Prepare* DB.Conn
log/syslog
plugin
syscall Exec ForkExec StartProcess Create* Kill Socket Bind Connect Creat Ch* Link Mk* Rename* Rmdir Symlink Truncate Unlink*
`

// callsAnyMethod lists what finds methods by reflection.
const callsAnyMethod = `
reflect Value.Method* Value.Call*
*/template Template.Execute*
`

// readsRequest lists what looks up a name in an HTTP request.
const readsRequest = `
net/http Header.Get Header.Values Request.*FormValue Request.PathValue Request.Cookie
net/url Values.Get Values.Has
`

// installsLogger lists what gives the standard loggers a writer or handler of the caller's.
const installsLogger = `
log SetOutput
log/slog SetDefault
`

// calledByStandard lists the methods that harmless code calls through interfaces.
const calledByStandard = `Error String GoString Format Scan Unwrap Is As LogValue Enabled Handle WithAttrs WithGroup
	MarshalJSON UnmarshalJSON MarshalJSONTo UnmarshalJSONFrom MarshalText UnmarshalText AppendText IsZero
	MarshalBinary UnmarshalBinary AppendBinary GobEncode GobDecode Token
	MarshalXML UnmarshalXML MarshalXMLAttr UnmarshalXMLAttr
	Read ReadAt ReadByte ReadRune ReadFrom UnreadByte UnreadRune Seek Close Flush
	Write WriteAt WriteByte WriteRune WriteString WriteTo Header WriteHeader ServeHTTP
	Len Less Swap Push Pop Lock Unlock Deadline Done Err Value Int63 Uint64 Seed
	Open Stat ReadDir ReadFile Glob Sub Sum Reset At Bounds ColorModel RGBA Visit`

// isHarmless reports that of a name in the standard library. All its sentinel errors are.
func isHarmless(key Key, obj types.Object) bool {
	_, isVar := obj.(*types.Var)
	isSentinel := isVar && types.Identical(obj.Type(), types.Universe.Lookup("error").Type())
	return isSentinel || listed(harmless, key)
}

// traitsOf returns those of a name in the standard library.
func traitsOf(key Key) (traits Traits) {
	for trait, list := range map[Traits]string{
		Clock:      "time Now Since Until After* Tick NewTi*\ncontext WithTimeout* WithDeadline*",
		Random:     "*/rand\nmath/rand/v2\nhash/maphash\nos Getpid\nruntime Caller* Stack Read* NumGoroutine\nruntime/debug Stack\nruntime/metrics",
		Chance:     "*/rand\nmath/rand/v2",
		Concurrent: "sync WaitGroup.Go",
		Waits:      "time Sleep After* Tick NewTi*\ncontext WithTimeout* WithDeadline*",
		Prints:     "fmt Print*\nos Stdout",
		System:     changesSystem + "syscall Open* Mmap",
	} {
		if listed(list, key) {
			traits |= trait
		}
	}
	return traits
}

// listed reports whether any line of a list includes a name.
func listed(list string, key Key) bool {
	for line := range strings.SplitSeq(list, "\n") {
		pkg, patterns, hasPatterns := strings.Cut(line, " ")
		if !matches(pkg, key.Path) {
			continue
		}
		if !hasPatterns || includes(patterns, key.Name) {
			return true
		}
	}
	return false
}

// includes reports whether the first of some patterns that matches a name is no exception.
func includes(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		pattern, isException := strings.CutPrefix(pattern, "!")
		if matches(pattern, name) {
			return !isException
		}
	}
	return false
}

func matches(pattern, name string) bool {
	ok, _ := path.Match(pattern, name) // the patterns are well formed
	return ok
}
