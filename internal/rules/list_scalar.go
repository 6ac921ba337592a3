package rules

func scalarRules() []*Rule {
	return []*Rule{
		hoistReplacer, binaryWrite, binarySize, lengthOnly, splitCut, equalFold, firstRune, rangeRunes,
		smallBigInt, indexAny, bufferedRead, signedShift,
	}
}
