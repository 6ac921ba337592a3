package rules

func bufferRules() []*Rule { return []*Rule{} }
