package rules

func scalarRules() []*Rule { return []*Rule{} }
