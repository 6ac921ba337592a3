package rules

import "slices"

// This file lists the library functions that exist both for bytes and for strings.

// A twin is a pair of functions that differ only in taking bytes or strings.
type twin struct {
	forBytes, forString string // as Callee names them
	first               int    // the first argument that differs
}

func sharedNames(names ...string) (twins []twin) {
	for _, name := range names {
		twins = append(twins, twin{forBytes: "bytes." + name, forString: "strings." + name})
	}
	return twins
}

func renamed(prefix string, pairs ...string) (twins []twin) {
	for pair := range slices.Chunk(pairs, 2) {
		twins = append(twins, twin{forBytes: prefix + pair[0], forString: prefix + pair[1]})
	}
	return twins
}

// searchTwins have results that don't refer to the data.
func searchTwins() []twin {
	return slices.Concat(
		sharedNames("Compare", "Contains", "ContainsAny", "ContainsRune", "Count", "EqualFold",
			"HasPrefix", "HasSuffix", "Index", "IndexAny", "IndexByte", "IndexRune",
			"LastIndex", "LastIndexAny", "LastIndexByte"),
		renamed("(*regexp.Regexp).", "Match", "MatchString",
			"FindIndex", "FindStringIndex", "FindAllIndex", "FindAllStringIndex",
			"FindSubmatchIndex", "FindStringSubmatchIndex", "FindAllSubmatchIndex", "FindAllStringSubmatchIndex"),
		renamed("unicode/utf8.", "Valid", "ValidString", "RuneCount", "RuneCountInString",
			"FullRune", "FullRuneInString", "DecodeRune", "DecodeRuneInString",
			"DecodeLastRune", "DecodeLastRuneInString"),
		[]twin{{"regexp.Match", "regexp.MatchString", 1}},
	)
}

// textTwins give the same text.
func textTwins() []twin {
	return slices.Concat(
		sharedNames("Replace", "ReplaceAll", "ToLower", "ToUpper", "ToTitle",
			"Trim", "TrimLeft", "TrimRight", "TrimPrefix", "TrimSuffix", "TrimSpace"),
		renamed("(*regexp.Regexp).", "Find", "FindString",
			"ReplaceAll", "ReplaceAllString", "ReplaceAllLiteral", "ReplaceAllLiteralString"),
	)
}
