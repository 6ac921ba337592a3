package rules

// FindWith is Find for some of the rules.
var FindWith = findWith
