package eval

import (
	"cmp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
)

// This file decides how many steps a call deserves.

// repetition counts the identical calls of one function that have achieved nothing.
type repetition struct {
	args  []Value
	count int
}

type boundFunc struct {
	closure *closure
	this    Value
}

// runHot skips a call that only repeats earlier ones, as happens when every key of a table may hold every module.
func (m *Machine) runHot(fn *Func, call *Call) Value {
	key := boundFunc{fn.closure, fn.this}
	earlier := m.repeated[key]
	if call.Named != nil || !slices.EqualFunc(earlier.args, call.Args, same) {
		earlier = repetition{args: call.Args}
	}
	if earlier.count >= 2 {
		return Undefined
	}
	steps, found := m.steps, len(m.found)
	result := m.run(fn, call)
	if IsNothing(result) && found > 0 && len(m.found) == found && m.steps-steps > 200 && len(call.Args) > 0 {
		earlier.count++
		m.repeated[key] = earlier
	}
	return result
}

// maxFruitless is how often a function may yield nothing known before it is no longer run.
const maxFruitless = 4

// runCold runs a function that leads to no registration, though it may build or collect tools.
func (m *Machine) runCold(fn *Func, call *Call) Value {
	plain := !slices.ContainsFunc(call.Args, m.mayBeTool) &&
		(call.Named == nil || !slices.ContainsFunc(call.Named.list, func(slot *Slot) bool { return slot.Key == "name" || m.mayBeTool(slot.value) }))
	if plain && m.fruitless[fn.Node] >= maxFruitless {
		return &Unknown{At: call.At}
	}
	// Given only unknowns, a costly function without a receiver will say the same again.
	blind := plain && len(call.Args) > 0 && fn.this == nil && !slices.ContainsFunc(call.Args, isPrecise)
	if earlier := m.blindResults[fn.closure]; blind && earlier != nil {
		return earlier
	}
	var result Value
	before := m.steps
	switch caller := m.frame.Func; {
	case plain && m.limit-m.steps > 2*errandSteps && !m.isAboutTools(fn.Node):
		result = m.errand(call.At, func() Value { return m.run(fn, call) })
	case caller == nil || m.isHotFunc(caller.Node):
		result = m.metered(call.At, func() Value { return m.run(fn, call) })
	default:
		result = m.run(fn, call)
	}
	if blind && m.steps-before > 500 && (!m.isAboutTools(fn.Node) || strings.HasSuffix(fn.Node.Func.Name, "Schema")) && !m.spent() {
		m.blindResults[fn.closure] = result
	}
	switch {
	case !plain || m.fruitless[fn.Node] < 0 || m.steps-before < 100:
	case isVague(result) && (!IsNothing(result) || len(call.Args) > 0 && !slices.ContainsFunc(call.Args, isPrecise)):
		m.fruitless[fn.Node]++
	default:
		m.fruitless[fn.Node] = -1
	}
	return result
}

func (m *Machine) isAboutTools(function *ir.Node) bool {
	about, known := m.aboutTools[function]
	if !known {
		about = mentionsTools(function.Source())
		m.aboutTools[function] = about
	}
	return about
}

func isVague(v Value) bool { return !isPrecise(v) }

// isPrecise reports whether a value holds something known and no plain unknown.
func isPrecise(v Value) bool {
	alts := Alts(v)
	return !slices.ContainsFunc(alts, func(alt Alt) bool { return IsUnknown(alt.Value) && !alt.Off }) &&
		slices.ContainsFunc(alts, func(alt Alt) bool { return !IsNothing(alt.Value) })
}

// mayBeTool reports whether a value is, or holds, what a tool is made of.
func (m *Machine) mayBeTool(v Value) bool {
	switch v := v.(type) {
	case *Func, *Class, *Module:
		return true
	case *Object:
		return v.Model != nil || v.base != nil || v.FoldedSlot("name") != nil || v.Class != nil && m.isWarm(v.Class.scope.module.Source)
	case *List:
		return slices.ContainsFunc(v.Items[:min(len(v.Items), 4)], func(item Item) bool { _, nested := item.Value.(*List); return nested || m.mayBeTool(item.Value) })
	case *Choice:
		return slices.ContainsFunc(v.Alts, func(alt Alt) bool { return m.mayBeTool(alt.Value) })
	}
	return false
}

func (m *Machine) spent() bool { return m.steps > m.limit }

// metered runs code on a share of the remaining steps, so that one runaway call does not starve the rest.
func (m *Machine) metered(at *ir.Node, run func() Value) Value {
	if m.spent() {
		return &Unknown{At: at}
	}
	limit := m.limit
	m.limit = min(limit, m.steps+max((limit-m.steps)/2, 2*errandSteps))
	value := run()
	if m.spent() {
		if !m.isProbing() && !slices.ContainsFunc(m.Obstacles, func(o Obstacle) bool { return o.Code == "step_budget" }) {
			m.Hinder("step_budget", "evaluation ran out of steps here", cmp.Or(at, m.latest))
		}
		value = &Unknown{At: at}
	}
	m.limit = limit
	return value
}

// errand runs code that has no visible link with tools, such as loading a configuration, on few steps.
// If it turns out to define tools, it is given the usual share.
func (m *Machine) errand(at *ir.Node, run func() Value) Value {
	limit, outer, definitions := m.limit, m.errandFrom, m.definitions
	m.limit, m.errandFrom = m.steps+errandSteps, limit
	value := run()
	if m.spent() {
		if value = (&Unknown{At: at}); m.definitions > definitions {
			m.Hinder("step_budget", "evaluation ran out of steps here", at)
		}
	}
	m.limit, m.errandFrom = limit, outer
	return value
}

// NoteDefinition tells the machine that something like a tool was built.
func (m *Machine) NoteDefinition() {
	if m.definitions++; m.errandFrom > 0 {
		m.limit = max(m.limit, min(m.errandFrom, m.steps+errandSteps))
	}
}

// Refill guarantees a later phase its share of steps, however many the earlier ones used.
func (m *Machine) Refill() { m.limit = max(m.limit, m.steps+baseSteps) }

// outsideErrand lifts an errand's limit for work that is done once for everyone, until the result is called.
func (m *Machine) outsideErrand() (resume func()) {
	if m.errandFrom == 0 {
		return func() {}
	}
	left, outer := m.limit-m.steps, m.errandFrom
	m.limit, m.errandFrom = outer, 0
	return func() { m.limit, m.errandFrom = min(outer, m.steps+left), outer }
}

// isProbing reports whether the current root is a guess that has added nothing to the tools already found.
// Such code is mostly a tool's handler: it gets few steps, and running out of them hides nothing.
func (m *Machine) isProbing() bool { return m.Root.Guessed && !m.Root.productive && len(m.found) > 0 }

// NoteProgress tells the machine that a tool was registered.
func (m *Machine) NoteProgress(name string) {
	key := globalKey{name: name}
	if m.Root.Package != nil {
		key.from = m.Root.Package.Dir
	}
	if name == "" || m.found[key] {
		return
	}
	if m.isProbing() {
		m.limit = m.steps + (m.fullLimit-m.steps)/2
	}
	m.found[key], m.Root.productive = true, true
}
