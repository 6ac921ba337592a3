package rules

func bufferRules() []*Rule {
	return []*Rule{joinBuilder, fprintfWrite, splitWrite, strconvAppend, formatInto, dropConversion, bufferGrow, writeChar}
}
