package judge

import (
	"slices"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// draft is a request, a statement or a command that several calls and assignments describe. It is judged when the
// handler ends, so it counts even if nothing was seen to send it.
type draft struct {
	kind string
	one  calls.Callee
	// parts holds all that each part was ever given, and words a command's arguments in their order.
	parts map[string][]heap.Value
	words []draftWords
	// object is the builder, if an initializer made a record of it.
	object *heap.Object
	// isWhole is set if its start was seen, and isUsed if a call was seen to run it without that.
	isWhole, isUsed bool
}

type draftWords struct {
	words [][]string
	when  *heap.Condition
}

// build adds what a call says to the draft of its receiver or of its first argument. A rule builds "new", "more" or "last".
func (j *Judge) build(rule *table.Rule, one calls.Callee, call *interp.Call) {
	stage, given := rule.Places["builds"][0], j.givenParts(rule, call)
	var found *draft
	if stage != "new" {
		found = j.draftOf(rule.Kind, append([]term.Trail{one.Trail}, j.Terms.Trails(call.Arg(0))...))
	}
	if found == nil {
		if stage == "more" && (len(given) == 0 || given["carries"] != nil) {
			return
		}
		found = &draft{kind: rule.Kind, one: one, parts: map[string][]heap.Value{}, isWhole: stage == "new", isUsed: stage == "last"}
		event := j.Event(action.Action{}, call.At)
		event.draft = found
		j.Sent = append(j.Sent, event)
	}
	if j.drafts[call.At] = found; rule.Kind == "run" {
		j.CommandSteps++
	}
	j.note(found, given)
	j.readFields(found)
	if stage == "last" {
		j.Results[call.At] = true
	}
}

func (j *Judge) givenParts(rule *table.Rule, call *interp.Call) map[string]heap.Value {
	given := map[string]heap.Value{}
	if rule.Word != "" {
		given["method"] = heap.Str{Text: rule.Word}
	}
	for name := range rule.Places {
		// A builder that is passed on is no address, statement or program.
		if value := j.Part(rule, name, call); value != nil && j.draftOf(rule.Kind, j.Terms.Trails(value)) == nil {
			given[name] = value
		}
	}
	return given
}

func (j *Judge) note(d *draft, given map[string]heap.Value) {
	for name, value := range given {
		if !slices.Contains(d.parts[name], value) {
			d.parts[name] = append(d.parts[name], value)
		}
	}
	if args := given["args"]; args != nil {
		d.words = append(d.words, draftWords{j.CommandWords(args), j.m.When})
	}
}

// draftOf returns the latest draft that one of some trails passes through, or nil.
func (j *Judge) draftOf(kind string, trails []term.Trail) *draft {
	for _, trail := range trails {
		var places []*ir.Node
		if object, ok := trail.Root.(*heap.Object); ok {
			places = append(places, object.At)
		}
		for _, link := range trail.Links {
			if link.Op == heap.CallOp && j.IsResult(link) {
				places = nil
			} else if link.Op == heap.CallOp {
				places = append(places, link.At)
			}
		}
		for _, at := range slices.Backward(places) {
			if found := j.drafts[at]; found != nil && found.kind == kind {
				return found
			}
		}
	}
	return nil
}

// Built implements interp.Models. A library's object has more members than its initializer sets.
func (j *Judge) Built(object *heap.Object) {
	if object.Type == "" || object.Open != nil || !j.m.OnTrial() || j.m.Unit.Family.Scripted {
		return
	}
	symbol := &heap.External{Path: object.Type}
	if !j.m.Unit.Family.Structs {
		object.Open = (&heap.Unknown{At: object.At, From: object.Type}).With(heap.Term{Op: heap.CallOp, Of: symbol, At: object.At})
	}
	if found := j.drafts[object.At]; found != nil {
		found.object = object
		j.readFields(found)
	}
}

// fieldRule returns the rule for an assignment to a field, which a row lists as "Name=". It may return nil.
func fieldRule(one calls.Callee, name string) *table.Rule { return one.Library.Exact(name + "=") }

func (j *Judge) readFields(d *draft) {
	if d.object == nil {
		return
	}
	for _, slot := range d.object.Slots() {
		if rule := fieldRule(d.one, slot.Key); rule != nil && !slices.Contains(d.parts["args"], j.m.Read(slot)) {
			j.note(d, j.givenParts(rule, j.m.NewCall(d.object.At, nil, j.m.Read(slot))))
		}
	}
}

// AssignField applies the rules for an assignment to a field of a library's object.
func (j *Judge) AssignField(receiver, value heap.Value, at *ir.Node) {
	if !j.m.OnTrial() || j.m.Unit.Family.Scripted {
		return
	}
	for _, one := range j.Callees(receiver, at.Text) {
		if rule := fieldRule(one, at.Text); rule != nil {
			j.Act(rule, one, j.m.NewCall(at, nil, value))
		}
	}
}

// FinishDrafts turns the handler's drafts into actions. An empty one beside a full one only held that.
func (j *Judge) FinishDrafts() {
	started := slices.Clone(j.Sent)
	j.Sent = slices.DeleteFunc(j.Sent, func(event Event) bool { return event.draft != nil })
	full := map[string]bool{}
	for _, start := range started {
		if d := start.draft; d != nil {
			j.readFields(d)
			full[d.kind] = full[d.kind] || len(d.parts) > 0
		}
	}
	for _, start := range started {
		if d, first := start.draft, len(j.Events); d != nil && (len(d.parts) > 0 || d.isUsed || !full[d.kind]) {
			j.judgeDraft(d, start.Chain[len(start.Chain)-1])
			for i := first; i < len(j.Events); i++ {
				j.Events[i].Chain, j.Events[i].When = start.Chain, start.When
			}
		}
	}
}

func (j *Judge) judgeDraft(d *draft, at *ir.Node) {
	call, rule := j.m.NewCall(at, nil), &table.Rule{Kind: d.kind, Places: map[string][]string{}}
	call.Named = j.m.NewMap(at)
	if d.parts["method"] == nil && !d.isWhole {
		rule.Word = term.Hole
	}
	if d.parts["text"] == nil {
		d.parts["text"] = []heap.Value{&heap.Unknown{At: at}}
	}
	for name, values := range d.parts {
		var alts []heap.Alt
		for _, value := range values {
			alts = append(alts, heap.Alt{Value: value})
		}
		j.m.Put(call.Named, name, j.m.Choose(alts), at)
		rule.Places[name] = []string{name}
	}
	var actions []action.Action
	switch d.kind {
	case "http":
		actions = j.requests(rule, d.one, call)
	case "run":
		actions = j.draftCommands(d, j.Part(rule, "program", call), j.Part(rule, "line", call), j.handler.IsGuarded(call.Named))
	default:
		actions = j.statements(rule, call, action.Database)
	}
	for _, done := range actions {
		j.recordCall(done, d.one, call)
	}
}

// draftCommands judges a command once for each path along which its arguments may have been added.
func (j *Judge) draftCommands(d *draft, program, line heap.Value, guarded bool) (actions []action.Action) {
	start := j.CommandWords(program)
	if start == nil && (!d.isWhole || d.words == nil) {
		start = [][]string{{term.Hole}}
	}
	for _, text := range append(j.Spellings(line), "")[:max(1, len(j.Spellings(line)))] {
		words := slices.Concat(start, action.Words(text))
		for _, path := range paths(d.words) {
			actions = append(actions, action.Run(action.Command{Words: slices.Concat(words, path), Guarded: guarded}))
		}
	}
	return actions
}

// paths returns, for each of some additions, the words of it and of the others that it does not exclude.
func paths(added []draftWords) (all [][][]string) {
	covered := make([]bool, len(added))
	for i := range added {
		if covered[i] {
			continue
		}
		var words [][]string
		taken := []*heap.Condition{added[i].when}
		for j, other := range added {
			if !slices.ContainsFunc(taken, func(when *heap.Condition) bool { return excludes(when, other.when) }) {
				words, taken, covered[j] = append(words, other.words...), append(taken, other.when), true
			}
		}
		all = append(all, words)
	}
	if all == nil {
		return [][][]string{nil}
	}
	return all
}

// excludes reports whether two conditions lie in the two arms of one test.
func excludes(a, b *heap.Condition) bool {
	for ; a != nil; a = a.Parent {
		for other := b; other != nil; other = other.Parent {
			if a.Parent == other.Parent && a.At == other.At && a.Negated != other.Negated {
				return true
			}
		}
	}
	return false
}
