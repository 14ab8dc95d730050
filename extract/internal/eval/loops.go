package eval

import (
	"slices"

	"mcpcensus/extract/internal/ir"
)

// ForEach runs a function on each element, under the element's condition, until it leaves by break or return.
func (m *Machine) ForEach(items []Item, run func(Value)) {
	depth := len(m.regions)
	for _, item := range items {
		if m.spent() || m.iterate(item.When, func() { m.eachTool(item.Value, run) }) {
			break
		}
	}
	m.endLoop(depth)
}

// eachTool runs a function on v, or on each of its alternatives if they are different tools.
func (m *Machine) eachTool(v Value, run func(Value)) {
	if !m.areTools(v) {
		run(v)
		return
	}
	m.Each(m.Present(v), func(tool Value) Value { run(tool); return nil })
}

// iterate runs one pass of a loop, and reports whether the loop is surely over.
func (m *Machine) iterate(when *Condition, run func()) bool {
	depth := len(m.regions)
	m.Under(when, run)
	at := m.When.place()
	mayExit := m.settle(depth)
	if m.exit == continued {
		m.exit = stayed
	}
	if m.exit == stayed && mayExit > continued && (depth == 0 || m.regions[depth-1].otherwise == nil || m.When.At != at) {
		m.mayHaveLeft(mayExit, at)
	}
	return m.exit != stayed
}

func (m *Machine) endLoop(depth int) {
	at := m.When.place()
	mayExit := m.settle(depth)
	if m.exit == broke {
		m.exit = stayed
	}
	if m.exit == stayed && mayExit == returned {
		m.mayHaveLeft(returned, at)
	}
}

func (m *Machine) evalLoop(n *ir.Node, scope *Scope) {
	source := m.Eval(n.B, scope)
	switch {
	case n.Flags.Has(ir.Keys):
		source = m.view(source, n, keysView)
	case n.Flags.Has(ir.Pairs):
		source = m.view(source, n, pairsView)
	}
	m.ForEach(m.Items(source, n), func(element Value) {
		if n.Flags.Has(ir.Local) {
			m.bind(n.A, element, scope, assigningLocally)
			m.Eval(n.C, scope)
			return
		}
		pass := m.inner(scope)
		m.bind(n.A, element, pass, declaring)
		m.Eval(n.C, pass)
	})
}

// evalWhile repeats while the test is known to hold. On an unknown test, the body runs once.
func (m *Machine) evalWhile(n *ir.Node, scope *Scope) {
	depth := len(m.regions)
	for pass := 0; !m.spent(); pass++ {
		var test Value = Bool{Is: true}
		if n.A != nil {
			test = m.Eval(n.A, scope)
		}
		// A count over a list with conditional elements is true for some alternative while any are left.
		may := func(truth Truth) bool {
			return slices.ContainsFunc(Alts(test), func(alt Alt) bool { return m.Truth(alt.Value) == truth })
		}
		holds := may(Yes) && !may(No)
		if m.Truth(test) == No || !holds && pass > 0 {
			break
		}
		var when *Condition
		if !holds {
			when = m.doubt(n.A)
		}
		before := m.regionCount
		if m.iterate(when, func() { m.Eval(n.C, scope) }) || len(m.regions) > depth && n.B == nil {
			break
		}
		// A loop that waits for events has no test that will ever fail.
		if endless := n.A == nil || n.A.Kind == ir.Bool; endless && (pass > 20 || m.regionCount > before) {
			break
		}
		if pass > maxIterations || n.B == nil && pass > maxIterations/10 {
			if m.isHot(n) {
				m.Hinder("step_budget", "a loop did not end", n)
			}
			break
		}
		m.Eval(n.B, scope)
	}
	m.endLoop(depth)
}
