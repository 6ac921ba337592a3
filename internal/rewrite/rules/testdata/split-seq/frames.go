package fixture

import (
	"path"
	"runtime"
	"strings"
)

// callerName names a function up the stack, without its package.
func callerName(skip int) string {
	pc, _, _, _ := runtime.Caller(skip + 1)
	return path.Ext(runtime.FuncForPC(pc).Name())
}

func logLines(text string) (log []string) {
	for _, line := range strings.Split(text, "\n") { // want "one by one"
		log = append(log, callerName(0)+callerName(1)+line)
	}
	return log
}

func Logged(text string) []string { return logLines(text) }

func logWords(text string, log func(string)) {
	for _, word := range strings.Fields(text) { // want "adds frames"
		log(word)
	}
}

func LoggedByCallback(text string) (log []string) {
	logWords(text, func(word string) { log = append(log, callerName(2)+word) })
	return log
}
