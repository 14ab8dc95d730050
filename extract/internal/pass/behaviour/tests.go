package behaviour

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// test is what an undecided branch depends on.
type test struct {
	// function holds the branch.
	branch, function     *ir.Node
	parameters, settings []string
	// guards is set if it compares a parameter with some text or pattern.
	guards bool
}

// Tested implements interp.Observer.
func (t *Tracer) Tested(branch *ir.Node, value heap.Value) {
	if _, seen := t.tests[branch.A]; seen || !t.m.OnTrial() || t.m.Frame().Func == nil || t.m.Truth(value) != heap.Maybe {
		return
	}
	found := test{branch: branch, function: t.m.Frame().Func.Node, parameters: t.Terms.Parameters(value)}
	t.examine(&found, value, 0)
	if t.tests[branch.A] = found; found.guards && len(found.parameters) > 0 {
		t.guards = append(t.guards, found)
	}
}

// maxTestDepth is how far below a test its comparisons and its settings are looked for.
const maxTestDepth = 4

func (t *Tracer) examine(found *test, value heap.Value, depth int) {
	for _, alt := range heap.Alts(value) {
		unknown, ok := alt.Value.(*heap.Unknown)
		if !ok || depth > maxTestDepth {
			continue
		}
		found.settings = append(found.settings, t.settingsAt(unknown.At)...)
		made := unknown.Term
		if made == nil || made.Op == heap.MemberOp || made.Op == heap.TextOp || made.Op == heap.CallOp && t.IsResult(made) {
			continue
		}
		for _, operand := range append([]heap.Value{made.Of}, made.Parts...) {
			_, isPattern := operand.(*heap.Pattern)
			compares := made.Op == heap.DerivedOp || made.Op == heap.CallOp && t.words.Roles.Guards.HasAny(made.Name)
			found.guards = found.guards || compares && (isPattern || calls.IsCollection(operand) || heap.Text(operand) != "")
			t.examine(found, operand, depth+1)
		}
	}
}

// settingsAt returns the environment variables that an expression reads.
func (t *Tracer) settingsAt(at *ir.Node) []string {
	names, known := t.settings[at]
	if !known && at != nil && at.End-at.Start < maxSettingRead {
		for name := range t.rows.Variables(at.Source()) {
			names = append(names, name)
		}
		t.settings[at] = names
	}
	return names
}

// maxSettingRead is longer than any expression that only reads a setting.
const maxSettingRead = 200

// IsGuarded reports whether the caller's part in a value was compared with something before.
func (t *Tracer) IsGuarded(v heap.Value) bool {
	parameters := t.Terms.Parameters(v)
	for _, earlier := range t.guards {
		if slices.ContainsFunc(earlier.parameters, func(name string) bool { return slices.Contains(parameters, name) }) {
			return true
		}
	}
	return false
}

// explain says what decides whether an event happens, and notes if it is part of setting something up on first use.
// It looks at the tests inside until, or at all.
func (t *Tracer) explain(event *Event, until *heap.Condition) {
	for condition := event.When; condition != until && condition != nil; condition = condition.Parent {
		found, ok := t.tests[condition.At]
		if ok {
			// A check that returns early holds for all that follows, and so says little of one action.
			if slices.ContainsFunc(event.Chain, found.branch.Covers) {
				event.Parameters = append(slices.Clip(event.Parameters), found.parameters...)
			}
			event.Settings = append(slices.Clip(event.Settings), found.settings...)
		}
		if event.Effect > table.Read && event.Incidental == "" && ok && t.setsUp(found, event.Chain) {
			event.Incidental = action.Startup
		}
	}
	event.Parameters = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(event.Parameters))), func(name string) bool { return name == term.Arguments })
	event.Settings = slices.Compact(slices.Sorted(slices.Values(event.Settings)))
}

// setsUp reports whether a chain goes through code that runs only while a slot that the handler then fills is empty:
// the arm that fills it, or the rest of a function that otherwise returns at once.
func (t *Tracer) setsUp(found test, chain []*ir.Node) bool {
	for slot, write := range t.state.lazy {
		if !slices.ContainsFunc(t.state.recalled[slot], found.branch.A.Covers) {
			continue
		}
		for _, arm := range []*ir.Node{found.branch.B, found.branch.C} {
			if arm != nil && slices.ContainsFunc(write, arm.Covers) {
				return slices.ContainsFunc(chain, arm.Covers)
			}
		}
		if early := found.branch.B; early != nil && strings.Contains(early.Source(), "return") && !strings.Contains(early.Source(), "(") {
			return slices.ContainsFunc(chain, func(n *ir.Node) bool { return found.function.Covers(n) && n.Start >= found.branch.End })
		}
	}
	return false
}
