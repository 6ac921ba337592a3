package facts

// This file indexes the package's expressions, for the questions that go by type.

import (
	"go/ast"
	"go/types"
	"slices"
	"sync"
)

// A valueIndex is made when it is first needed.
type valueIndex struct {
	byType    map[types.Type][]ast.Expr // identical types may have several entries
	functions []ast.Expr                // literals and functions that are used as values
	answers   sync.Map                  // for [Remember]
}

type valueIndexKey struct{}

func (p *Package) values() *valueIndex {
	if known, ok := p.summaries.Load(valueIndexKey{}); ok {
		return known.(*valueIndex)
	}
	index := &valueIndex{byType: map[types.Type][]ast.Expr{}}
	for e, known := range p.Info.Types {
		if !known.IsValue() || known.IsNil() || known.Value != nil || is[*ast.ParenExpr](e) || p.parents[e] == nil {
			continue
		}
		index.byType[known.Type] = append(index.byType[known.Type], e)
		if is[*types.Signature](known.Type.Underlying()) && p.functionValue(e) != nil {
			index.functions = append(index.functions, e)
		}
	}
	p.summaries.Store(valueIndexKey{}, index)
	return index
}

// anyValue reports whether an expression of the package whose type is of interest passes the test.
func (p *Package) anyValue(ofInterest func(types.Type) bool, test func(ast.Expr) bool) bool {
	for t, list := range p.values().byType {
		if ofInterest(t) && slices.ContainsFunc(list, test) {
			return true
		}
	}
	return false
}

// Remember works out an answer about the whole package once for each key. Each question
// needs a key type of its own.
func Remember[T any](p *Package, key any, answer func() T) T {
	answers := &p.values().answers
	known, ok := answers.Load(key)
	if !ok {
		known, _ = answers.LoadOrStore(key, answer())
	}
	return known.(T)
}
