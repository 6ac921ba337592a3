package rules

func loopRules() []*Rule {
	return []*Rule{hoistLiteral, deepEqual, sliceInsert, sortSlice, fillLoop, copyLoop, rangeValue, rangeIndex}
}
