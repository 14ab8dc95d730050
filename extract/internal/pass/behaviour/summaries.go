package behaviour

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/calls"
)

// summaryKey is a function with what is known of its arguments.
type summaryKey struct {
	closure   *heap.Closure
	arguments string
}

// summary is what a call did. The chains of its events start at the call, and its own tests are worked into them.
type summary struct {
	// call keeps alive the values whose addresses are in the key.
	call   *interp.Call
	result heap.Value
	events []Event
	guards []test
	// reads holds the older slots that it used, and found what the handler had put in some of them before.
	reads []*heap.Slot
	found string
	// slots are those that it set to writes.
	writes []heap.Value
	slots  []*heap.Slot
	// changes is how many of the handler's writes had mattered when it began.
	changes int
	// born is when its trial began: what is older is shared, and the rest is copied for each use.
	born       int
	sawHeaders bool
}

const (
	// minSummarySteps is the cost below which running a call again is as quick as looking it up.
	minSummarySteps = 120
	// maxSummaries is for how many states of the server one call is remembered.
	maxSummaries = 6
	// maxUnused is how many summaries of a function are kept while none is used, since each keeps its handler's values alive.
	maxUnused = 8
)

// Run implements interp.Policy. A call is answered from a summary where an earlier one, of any handler, had like arguments
// and found the server's memory alike.
func (t *Tracer) Run(fn *heap.Func, call *interp.Call) heap.Value {
	m := t.m
	if fn.Ran = true; !m.OnTrial() {
		return m.Run(fn, call)
	}
	if t.runs++; t.isPlaceholder(fn) {
		return t.Unseen(&heap.Unknown{At: call.At}, fn.Node.Func.Name, call)
	}
	if t.costs[fn.Node] == untried || !m.Predates(fn.Scope.Born) {
		return t.runAndWeigh(fn, call)
	}
	if t.isQuiet(fn, call) {
		return t.skipQuiet(fn, call)
	}
	key, isPortable := t.summaryKey(fn, call, 1)
	if known := t.repeats[key]; known != nil && known.changes == t.state.changes {
		t.state.reads = append(t.state.reads, known.reads...)
		t.replayEvents(known, call)
		return known.result
	}
	for _, known := range t.summaries[key] {
		if isPortable && known.found == holdings(t.heldIn).among(known.reads) {
			t.unused[fn.Node] = 0
			return t.replay(known, call)
		}
	}
	var held holdings
	if isPortable && len(t.summaries[key]) < maxSummaries && t.unused[fn.Node] < maxUnused {
		held = t.heldNow()
	}
	first, sent, reads, writes, guards, outer := len(t.Events), len(t.Sent), len(t.state.reads), len(t.state.writes), len(t.guards), m.When
	done := &summary{call: call, changes: t.state.changes, born: t.born}
	commandSteps, listed := t.CommandSteps, t.state.listChanges()
	done.result = t.runAndWeigh(fn, call)
	if m.Spent() || t.CommandSteps > commandSteps || m.Exit != heap.Stayed || fn.Node.Func.Flags.Has(ir.Generator|ir.Manager) {
		return done.result
	}
	if t.returnsArgument(done.result, fn, call) {
		return done.result
	}
	// A summary cannot change its arguments, so it is good only for those that are as the call left them.
	after, _ := t.summaryKey(fn, call, 1)
	done.events, done.guards, done.sawHeaders = t.inside(t.Events[first:], outer, call), slices.Clone(t.guards[guards:]), t.SawHeaders
	done.reads = distinct(slices.Concat(t.state.reads[reads:], t.state.writes[writes:]))
	t.state.reads = append(t.state.reads[:reads], done.reads...)
	t.repeats[after] = done
	if held != nil && after == key && len(t.Sent) == sent && listed == t.state.listChanges() {
		t.unused[fn.Node]++
		t.share(key, *done, held, writes)
	}
	return done.result
}

func (t *Tracer) returnsArgument(result heap.Value, fn *heap.Func, call *interp.Call) bool {
	return slices.ContainsFunc(heap.Alts(result), func(alt heap.Alt) bool {
		object, ok := alt.Value.(*heap.Object)
		return ok && object.Class != nil && !t.m.Predates(object.Born) && (alt.Value == fn.This || slices.Contains(call.Args, alt.Value))
	})
}

// inside drops the repeats among the latest events, which are a call's, and returns the rest as a summary keeps them.
func (t *Tracer) inside(events []Event, outer *heap.Condition, call *interp.Call) (kept []Event) {
	if len(events) == 0 {
		return nil
	}
	depth, repeats := len(t.Chain(call.At)), make(map[eventKey]int, len(events))
	left := slices.DeleteFunc(events, func(event Event) bool {
		key := keyOf(&event)
		repeats[key]++
		return repeats[key] > maxSummaryRepeats
	})
	t.Events, kept = t.Events[:len(t.Events)-len(events)+len(left)], slices.Clone(left)
	for i := range kept {
		t.explain(&kept[i], outer)
		kept[i].Chain, kept[i].When = kept[i].Chain[min(depth, len(kept[i].Chain)):], nil
	}
	return kept
}

// maxSummaryRepeats lets an action be met as start-up and as a job.
const maxSummaryRepeats = 2

func distinct(slots []*heap.Slot) []*heap.Slot {
	slots = slices.Compact(slots)
	seen := map[*heap.Slot]bool{}
	return slices.DeleteFunc(slots, func(slot *heap.Slot) (isRepeat bool) {
		isRepeat, seen[slot] = seen[slot], true
		return isRepeat
	})
}

func (t *Tracer) isPlaceholder(fn *heap.Func) bool {
	is, known := t.placeholders[fn.Node]
	if !known && fn.Class != nil {
		is = calls.IsPlaceholder(fn)
		t.placeholders[fn.Node] = is
	}
	return is
}

// runAndWeigh runs a call, unless it repeats one in progress but for its counters, and notes what it cost.
func (t *Tracer) runAndWeigh(fn *heap.Func, call *interp.Call) heap.Value {
	m := t.m
	if t.IsRunning(fn.Node) {
		key, _ := t.summaryKey(fn, call, maxPrintDepth)
		if key.arguments = number.ReplaceAllString(key.arguments, ""); t.running[key] {
			return (&heap.Unknown{At: call.At}).With(heap.Term{Op: heap.DerivedOp, Parts: call.Args})
		}
		t.running[key] = true
		defer delete(t.running, key)
	}
	first, steps := len(t.Events), m.Steps
	t.openSingleton(fn)
	result := t.blurred(m.Run(fn, call), call)
	t.adoptSingleton(fn, result)
	if t.checkSyntax(fn.Node); len(t.Events) > first {
		t.Excuse(fn, call, t.Events[first:])
	}
	switch spent := m.Steps - steps; {
	case spent > costlySteps && len(t.Events) == first && t.costs[fn.Node] <= worthSummary:
		t.costs[fn.Node] = costly
	case spent > minSummarySteps && t.costs[fn.Node] == untried:
		t.costs[fn.Node] = worthSummary
	}
	return result
}

var number = regexp.MustCompile(`#[^;]*;`)

// share keeps a summary for other handlers.
func (t *Tracer) share(key summaryKey, done summary, held holdings, writes int) {
	copies := map[any]heap.Value{}
	done.found, done.result = held.among(done.reads), t.copied(done.result, copies, t.m.Predates)
	for _, slot := range distinct(slices.Clone(t.state.writes[writes:])) {
		done.slots, done.writes = append(done.slots, slot), append(done.writes, t.copied(slot.Held, copies, t.m.Predates))
	}
	done.call, done.changes = nil, t.state.changes-done.changes
	t.summaries[key] = append(t.summaries[key], &done)
}

func (t *Tracer) replay(known *summary, call *interp.Call) heap.Value {
	t.replayEvents(known, call)
	copies, isShared := map[any]heap.Value{}, func(born int) bool { return born < known.born }
	for i, slot := range known.slots {
		t.state.noteWrite(slot)
		value := t.copied(known.writes[i], copies, isShared)
		if t.m.Write(slot, value); heap.ClassOf(value) != nil {
			t.adopt(value, 0)
		}
	}
	t.state.reads, t.state.changes = append(t.state.reads, known.reads...), t.state.changes+known.changes
	t.guards, t.SawHeaders = append(t.guards, known.guards...), t.SawHeaders || known.sawHeaders
	return t.copied(known.result, copies, isShared)
}

func (t *Tracer) replayEvents(known *summary, call *interp.Call) {
	if len(known.events) == 0 {
		return
	}
	chain := t.Chain(call.At)
	t.m.Steps += len(known.events)
	for _, event := range known.events {
		event.Chain, event.When = slices.Concat(chain, event.Chain), t.m.When
		t.Events = append(t.Events, event)
	}
}

// summaryKey also reports whether another handler could make the same call: nothing new in it counts by its identity.
func (t *Tracer) summaryKey(fn *heap.Func, call *interp.Call, receiverDepth int) (key summaryKey, isPortable bool) {
	mark := fingerprint{t: t, isPortable: true}
	if fn.This != nil || call.This != nil {
		mark.add(cmp.Or(fn.This, call.This), receiverDepth)
	}
	for i := range call.Args {
		mark.add(call.Arg(i), 0)
	}
	if call.Named != nil {
		mark.addFields(call.Named, 0)
	}
	for _, kind := range call.Types {
		mark.add(t.m.Force(kind), 0)
	}
	return summaryKey{fn.Closure, mark.String()}, mark.isPortable
}

// checkSyntax ends the trail in a function of which the parser could not read some part.
func (t *Tracer) checkSyntax(function *ir.Node) {
	for _, stretch := range function.File.Errors.All() {
		if function.Covers(stretch) && strings.Contains(stretch.Source(), "(") {
			t.Lose(stretch, "the parser could not read this code")
		}
	}
}
