package interp

import (
	"slices"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/operate"
	"mcpcensus/extract/internal/reason"
)

// ForEach runs a function on each element, under the element's condition, until it leaves by break or return.
func (m *Machine) ForEach(items []heap.Item, run func(heap.Value)) {
	depth := m.OpenRegions()
	for _, item := range items {
		if m.Spent() || m.Iterate(item.When, func() { m.eachApart(item.Value, run) }) {
			break
		}
	}
	m.EndLoop(depth)
}

// eachApart runs a function on v, or on each of its alternatives if they are to be kept apart.
func (m *Machine) eachApart(v heap.Value, run func(heap.Value)) {
	if !m.Policy.Splits(v) {
		run(v)
		return
	}
	m.Each(m.Present(v), func(alt heap.Value) heap.Value { run(alt); return nil })
}

// maxGrowth bounds the elements that a loop visits after adding them itself. One that may be absent counts for more.
const maxGrowth, doubtfulGrowth = 100, 24

// Traverse is ForEach with positions, over a collection that the function may change.
// It visits the elements that are added meanwhile if grows is set.
func (m *Machine) Traverse(source heap.Value, at *ir.Node, grows bool, run func(element, position heap.Value)) {
	items, revision := m.Items(source, at), heap.Revision(source)
	list, isList := source.(*heap.List)
	depth, original, growth := m.OpenRegions(), len(items), 0
	var before heap.Tally
	var visited []heap.Item
	for ; len(items) > 0 && (grows || len(visited) < original) && !m.Spent(); items = items[1:] {
		item, position := items[0], before.Value(&m.Heap, at)
		if len(visited) >= original {
			if growth++; !m.When.Implies(item.When) {
				growth += doubtfulGrowth
			}
		}
		// A last pass stands for the elements that are left.
		if growth > maxGrowth {
			m.Iterate(m.Doubt(at), func() { run(heap.Lost(at), heap.Lost(at)) })
			break
		}
		if isList && list.Shuffled {
			position = heap.Lost(at)
		}
		before.Count(&m.Heap, item)
		if visited = append(visited, item); m.Iterate(item.When, func() { m.eachApart(item.Value, func(v heap.Value) { run(v, position) }) }) {
			break
		}
		if m.Unit.Family.Scripted && revision != heap.Revision(source) {
			items, revision = append(items[:1:1], m.unvisited(source, visited, at)...), heap.Revision(source)
		}
	}
	m.EndLoop(depth)
}

// unvisited returns the rest of a collection that has changed: of a list by position, and of a set or map by key.
func (m *Machine) unvisited(source heap.Value, visited []heap.Item, at *ir.Node) []heap.Item {
	items := m.Items(source, at)
	list, isList := source.(*heap.List)
	if isList && !list.Flags.Has(ir.Set) {
		return items[min(len(visited), len(items)):]
	}
	key := func(item heap.Item) heap.Value {
		if pair, ok := item.Value.(*heap.List); ok && !isList {
			return pair.Items[0].Value
		}
		return item.Value
	}
	m.Steps += len(items) * len(visited) / 64
	return slices.DeleteFunc(items, func(item heap.Item) bool {
		return slices.ContainsFunc(visited, func(seen heap.Item) bool { return heap.Same(key(seen), key(item)) })
	})
}

func (m *Machine) evalLoop(n *ir.Node, scope *heap.Scope) {
	shared := m.Inner(scope)
	pass := func(element heap.Value) {
		switch {
		case n.Flags.Has(ir.Local):
			m.Bind(n.A, element, scope, assigningLocally)
			m.Eval(n.C, scope)
			return
		case !n.Flags.Has(ir.Inline):
			shared = m.Inner(scope)
		}
		m.Bind(n.A, element, shared, Declaring)
		m.Eval(n.C, shared)
	}
	source, streamed := m.stream(n, scope, pass)
	if streamed {
		return
	}
	m.loopOver(n, source, pass)
	// One pass stands for any number, but not where a later one can take a way that an earlier one opened.
	if m.OnTrial() && m.Exit == heap.Stayed && m.testsItsOwnWork(n) && m.hasUnknownLength(source, n) {
		m.loopOver(n, source, pass)
	}
}

func (m *Machine) loopOver(n *ir.Node, source heap.Value, pass func(heap.Value)) {
	switch {
	case n.Flags.Has(ir.Keys):
		object, isObject := source.(*heap.Object)
		m.ForEach(m.View(source, n, operate.KeysView).Items, func(key heap.Value) {
			if name, known := heap.KeyOf(key); !isObject || !known || object.Slot(name) != nil {
				pass(key)
			}
		})
	case n.Flags.Has(ir.Pairs):
		m.ForEach(m.View(source, n, operate.PairsView).Items, pass)
	default:
		m.Traverse(source, n, true, func(element, _ heap.Value) { pass(element) })
	}
}

// evalWhile repeats while the test can hold. Where the number of passes cannot be told, a last one stands for the rest.
func (m *Machine) evalWhile(n *ir.Node, scope *heap.Scope) {
	depth, regions, doubted := m.OpenRegions(), m.RegionCount, 0
	for pass := 0; !m.Spent(); pass++ {
		var test heap.Value = heap.Bool{Is: true}
		if n.A != nil && (pass > 0 || !n.Flags.Has(ir.TestsLast)) {
			test = m.Eval(n.A, scope)
		}
		// A count over a list with conditional elements is true for some alternative while any are left.
		may := func(truth heap.Truth) bool {
			return slices.ContainsFunc(heap.Alts(test), func(alt heap.Alt) bool { return m.Truth(alt.Value) == truth })
		}
		if m.Exit != heap.Stayed || m.Truth(test) == heap.No || pass > 0 && may(heap.No) && !may(heap.Yes) && !heap.IsLost(test) {
			break
		}
		if may(heap.No) || !may(heap.Yes) {
			m.Fork(n.A, m.Truth(heap.ByDefault(test)), func() heap.Value { return nil }, func() heap.Value { m.Exit = heap.Broke; return nil })
		}
		if m.OpenRegions() > depth || waitsForEvents(n) && m.RegionCount > regions {
			doubted++
		}
		cut := may(heap.Yes) && (tooLong(n, pass, doubted) || m.OnTrial() && may(heap.No) && doubted > maxDoubtedPasses)
		if cut {
			m.Policy.Abandoned(n, scope)
		}
		if cut && !waitsForEvents(n) && m.Policy.Matters(n) {
			m.Hinder(reason.StepBudget, "a loop did not end", n)
		}
		last := cut || !may(heap.Yes)
		if last && !m.widen(n, scope) && cut && waitsForEvents(n) {
			break
		}
		if m.Iterate(nil, func() { m.Eval(n.C, scope) }) || last {
			break
		}
		if n.Flags.Has(ir.Fresh) {
			scope = m.CopyScope(scope)
		}
		m.Eval(n.B, scope)
	}
	m.EndLoop(depth)
}

// maxDoubtedPasses is how many passes that may not happen a handler's loop gets. More would only repeat its actions.
const maxDoubtedPasses = 4

// waitsForEvents reports whether a loop has no test that will ever fail.
func waitsForEvents(n *ir.Node) bool { return n.A == nil || n.A.Kind == ir.Bool }

// tooLong reports whether a loop has had enough passes, of which some may not have happened.
func tooLong(n *ir.Node, passes, doubted int) bool {
	switch {
	case waitsForEvents(n):
		return passes > 20 || doubted > 0
	case n.B == nil:
		return passes > operate.MaxIterations/10 || doubted > 32
	}
	return passes > operate.MaxIterations
}

// widen lets each variable that a loop advances have any value, and reports whether there is one.
func (m *Machine) widen(loop *ir.Node, scope *heap.Scope) (found bool) {
	ir.Holds(loop, func(n *ir.Node) bool {
		if n.Kind != ir.Assign || n.A == nil || n.A.Kind != ir.Name || n.B == nil || n.B.Kind != ir.Binary || n.B.A.LastName() != n.A.Text {
			return false
		}
		if slot := scope.Variable(n.A.Text); slot != nil {
			if _, isScalar := heap.Spell(heap.Alts(m.Read(slot))[0].Value); isScalar {
				found = true
				m.Write(slot, m.Choose([]heap.Alt{{Value: slot.Held}, {Value: heap.Lost(n)}}))
			}
		}
		return false
	})
	return found
}
