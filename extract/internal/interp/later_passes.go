package interp

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
)

// This file finds the loops over unknown elements for which one pass does not stand for all.

func (m *Machine) hasUnknownLength(source heap.Value, at *ir.Node) bool {
	items := m.Items(source, at)
	return len(items) <= maxRepeatedItems && !slices.ContainsFunc(items, func(item heap.Item) bool { return m.When.Implies(item.When) })
}

// maxRepeatedItems is the most elements, none of them sure, that are taken to stand for any number.
const maxRepeatedItems = 2

// testsItsOwnWork reports whether a loop's body tests, or loops over, a variable from outside it that it also changes.
func (m *Machine) testsItsOwnWork(loop *ir.Node) bool {
	does, known := m.carriers[loop]
	if known {
		return does
	}
	changed, declared := map[string]bool{}, map[string]bool{}
	var tests []*ir.Node
	ir.Holds(loop.C, func(n *ir.Node) bool {
		switch {
		case n.Kind == ir.Declare, n.Kind == ir.Assign && n.A != nil && n.A.Kind == ir.Name && len(tests) == 0:
			declared[rootName(n.A)] = true
		case n.Kind == ir.Assign, n.Kind == ir.Call && n.A != nil && n.A.Kind == ir.Member && len(n.List) > 0 && slices.Contains(adders, strings.ToLower(n.A.Text)):
			changed[rootName(n.A)] = true
		case n.Kind == ir.If, n.Kind == ir.While:
			tests = append(tests, n.A)
		case n.Kind == ir.Loop:
			tests = append(tests, n.B)
		}
		return false
	})
	m.carriers[loop] = slices.ContainsFunc(tests, func(test *ir.Node) bool {
		return ir.Holds(test, func(n *ir.Node) bool { return n.Kind == ir.Name && changed[n.Text] && !declared[n.Text] })
	})
	return m.carriers[loop]
}

var adders = []string{"append", "push", "add", "set", "put", "insert", "extend", "setdefault"}

// rootName returns the variable at which a path such as a.b[c] starts, or "".
func rootName(n *ir.Node) string {
	for n != nil && (n.Kind == ir.Member || n.Kind == ir.Index) {
		n = n.A
	}
	if n == nil || n.Kind != ir.Name {
		return ""
	}
	return n.Text
}
