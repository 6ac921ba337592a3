package rules

func bufferRules() []*Rule {
	return []*Rule{joinBuilder, fprintfWrite, splitWrite, strconvAppend, dropConversion, bufferGrow, writeChar}
}
