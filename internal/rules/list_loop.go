package rules

func loopRules() []*Rule { return []*Rule{} }
