package eval

import (
	"cmp"

	"mcpcensus/extract/internal/ir"
)

// Condition is a test that could not be decided, inside those of its Parent.
type Condition struct {
	Parent  *Condition
	At      *ir.Node
	Negated bool
	// offs counts the tests in the chain that fail in the default mode.
	offs int
}

func (c *Condition) offCount() int {
	if c == nil {
		return 0
	}
	return c.offs
}

// place is where the test stands, or nil.
func (c *Condition) place() *ir.Node {
	if c == nil {
		return nil
	}
	return c.At
}

// Off reports whether the condition fails in the default mode.
func (c *Condition) Off() bool { return c.offCount() > 0 }

// Implies reports whether other holds wherever c does.
func (c *Condition) Implies(other *Condition) bool {
	for ; c != other; c = c.Parent {
		if c == nil {
			return false
		}
	}
	return true
}

// doubt returns a condition of which nothing is known.
func (m *Machine) doubt(at *ir.Node) *Condition { return m.assume(at, false, false) }

func (m *Machine) assume(at *ir.Node, negated, off bool) *Condition {
	condition := &Condition{Parent: m.When, At: at, Negated: negated, offs: m.When.offCount()}
	if off {
		condition.offs++
	}
	return condition
}

// exit is how a statement left. A larger one skips more.
type exit uint8

const (
	stayed exit = iota
	continued
	broke
	returned
	threw
)

// A region is a stretch of code that runs under a condition. The heap is never forked: a region notes the slots
// that it overwrites, so that at its end they can be joined with what they would otherwise have held.
type region struct {
	id, outerEpoch int
	when, outer    *Condition
	before         changes
	// otherwise is set for the code after a conditional exit: it is the arm that left.
	otherwise *outcome
}

type changes struct {
	order  []*Slot
	values map[*Slot]Value
}

// outcome is what one arm of a branch did.
type outcome struct {
	value   Value
	when    *Condition
	changes changes
	// exit is how it surely left, and mayExit how it might have.
	exit, mayExit exit
}

func (m *Machine) write(slot *Slot, value Value) {
	if len(m.regions) > 0 {
		if r := m.regions[len(m.regions)-1]; slot.born < r.id {
			if _, noted := r.before.values[slot]; !noted {
				if r.before.values == nil {
					r.before.values = map[*Slot]Value{}
				}
				r.before.order, r.before.values[slot] = append(r.before.order, slot), slot.value
			}
		}
	}
	slot.value = value
}

func (m *Machine) open(when *Condition, otherwise *outcome) {
	m.regionCount++
	m.regions = append(m.regions, &region{id: m.regionCount, outerEpoch: m.epoch, when: when, outer: m.When, otherwise: otherwise})
	m.epoch, m.When = m.regionCount, when
}

// close undoes the innermost region's writes, and returns them.
func (m *Machine) close() outcome {
	r := m.regions[len(m.regions)-1]
	m.regions, m.epoch, m.When = m.regions[:len(m.regions)-1], r.outerEpoch, r.outer
	for _, slot := range r.before.order {
		slot.value, r.before.values[slot] = r.before.values[slot], slot.value
	}
	return outcome{when: r.when, changes: r.before}
}

// settle closes the regions that conditional exits left open above depth, and says how those might have left.
func (m *Machine) settle(depth int) (mayExit exit) {
	for len(m.regions) > depth {
		left := m.regions[len(m.regions)-1].otherwise
		m.join(m.close(), *left)
		if m.exit != stayed && left.exit != stayed {
			m.exit = min(m.exit, left.exit)
		}
		mayExit = max(mayExit, left.exit)
	}
	return mayExit
}

func (m *Machine) arm(when *Condition, run func() Value) outcome {
	m.open(when, nil)
	depth := len(m.regions)
	value := run()
	mayExit := m.settle(depth)
	result := m.close()
	result.value, result.exit, result.mayExit, m.exit = value, m.exit, mayExit, stayed
	return result
}

func (m *Machine) altOf(arm outcome, value Value) Alt {
	return Alt{value, arm.when, arm.when.offCount() > m.When.offCount()}
}

// join writes, to each slot that either arm changed, the choice between what the two left there.
func (m *Machine) join(a, b outcome) {
	for i, order := range [][]*Slot{a.changes.order, b.changes.order} {
		for _, slot := range order {
			first, inFirst := a.changes.values[slot]
			second, inSecond := b.changes.values[slot]
			switch {
			case i == 1 && inFirst:
				continue
			case !inFirst:
				first = slot.value
			case !inSecond:
				second = slot.value
			}
			m.steps++
			m.write(slot, m.joinValues(slot, m.altOf(a, first), m.altOf(b, second)))
		}
	}
}

func (m *Machine) joinValues(slot *Slot, a, b Alt) Value {
	switch {
	case a.Value == b.Value:
		return a.Value
	case slot.variable && (a.Value == nil || b.Value == nil):
		return cmp.Or(a.Value, b.Value)
	}
	// A scratch variable of a loop would otherwise gather the values of all its passes.
	for _, arm := range []*Alt{&a, &b} {
		if old, ok := slot.value.(*Choice); ok && slot.variable && arm.Value == slot.value && len(old.Alts) > 8 {
			arm.Value = &Unknown{}
		}
	}
	a.Value, b.Value = cmp.Or(a.Value, Value(Undefined)), cmp.Or(b.Value, Value(Undefined))
	for _, alt := range []Alt{a, b} {
		// Joining must not be what evaluates a schema.
		if pending, ok := alt.Value.(*lazy); ok && pending.compute != nil && !slot.variable {
			return m.delay(pending.node, func() Value { return m.choose([]Alt{a, b}) })
		}
	}
	return m.choose([]Alt{a, b})
}

// fork runs both arms of a branch whose test is unknown. expected is the test's value in the default mode.
func (m *Machine) fork(at *ir.Node, expected Truth, yes, no func() Value) Value {
	return m.rejoin(m.arm(m.assume(at, false, expected == No), yes), m.arm(m.assume(at, true, expected == Yes), no))
}

func (m *Machine) rejoin(a, b outcome) Value {
	if a.exit > b.exit {
		a, b = b, a
	}
	value := a.value
	switch {
	case b.exit == threw:
		// A guard: what follows is no less certain for it.
		m.apply(a)
	case a.exit == stayed && b.exit != stayed:
		m.open(a.when, &b)
		m.apply(a)
	default:
		value = m.choose([]Alt{m.altOf(a, a.value), m.altOf(b, b.value)})
		m.join(a, b)
		a.mayExit = max(a.mayExit, b.mayExit)
	}
	if m.exit = a.exit; m.exit == stayed && a.mayExit != stayed {
		m.mayHaveLeft(a.mayExit, a.when.At)
	}
	return value
}

func (m *Machine) apply(arm outcome) {
	for _, slot := range arm.changes.order {
		m.write(slot, arm.changes.values[slot])
	}
}

// mayHaveLeft makes the code that follows conditional.
func (m *Machine) mayHaveLeft(how exit, at *ir.Node) {
	m.open(m.doubt(at), &outcome{exit: how, when: m.When})
}

// Under runs code that happens only when a condition from elsewhere holds, such as that of a list's element.
func (m *Machine) Under(when *Condition, run func()) {
	if m.When.Implies(when) {
		run()
		return
	}
	taken := m.arm(m.assume(when.At, when.Negated, when.Off()), func() Value { run(); return nil })
	m.rejoin(taken, outcome{when: m.assume(when.At, !when.Negated, false)})
}

// aside runs code whose place in the program is elsewhere, such as a module's top level, outside the open regions.
func (m *Machine) aside(epoch int, run func()) {
	regions, outerEpoch, when, how := m.regions, m.epoch, m.When, m.exit
	m.regions, m.epoch, m.When, m.exit = nil, epoch, nil, stayed
	run()
	m.settle(0)
	m.regions, m.epoch, m.When, m.exit = regions, outerEpoch, when, how
}
