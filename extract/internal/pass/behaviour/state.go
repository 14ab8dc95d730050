package behaviour

import (
	"cmp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// state is what one handler has done with the server's own memory.
type state struct {
	// containers holds the name of each older container that is not modelled, by its term or its body.
	containers map[any]string
	// names holds what each older record and list was last reached by.
	names map[any]string
	// kept holds older collections as they were, and recalled the places at which each older slot was read.
	kept     []*kept
	keptBy   map[any]*kept
	recalled map[*heap.Slot][]*ir.Node
	// widened holds what older slots are taken to hold, and stale the slot that each unknown among those stands for.
	widened map[*heap.Slot]heap.Value
	stale   map[heap.Value]*heap.Slot
	// reads and writes list the older slots that it has used, in order.
	reads, writes []*heap.Slot
	written       map[*heap.Slot]bool
	// changes counts the writes that are not incidental.
	changes int
	// lazy holds the slots that the handler set up on first use, each with the way to where it did.
	lazy map[*heap.Slot][]*ir.Node
}

// kept is an older list or map as it was, with the way to where it was last read before it changed.
type kept struct {
	list   *heap.List
	object *heap.Object
	items  []heap.Item
	open   heap.Value
	// start is the list as the handler was shown it.
	start    []heap.Item
	revision int
	name     string
	event    Event
	// owner is the receiver of the method that read it.
	owner heap.Value
}

func newState() state {
	return state{
		names: map[any]string{}, containers: map[any]string{}, keptBy: map[any]*kept{}, recalled: map[*heap.Slot][]*ir.Node{}, widened: map[*heap.Slot]heap.Value{},
		stale: map[heap.Value]*heap.Slot{}, written: map[*heap.Slot]bool{}, lazy: map[*heap.Slot][]*ir.Node{},
	}
}

func (s *state) noteWrite(slot *heap.Slot) { s.written[slot], s.writes = true, append(s.writes, slot) }

// listChanges returns a number that moves when an older list changes.
func (s *state) listChanges() (count int) {
	for _, old := range s.kept {
		if old.list != nil {
			count += old.list.Revision - old.revision
		}
	}
	return count
}

func (s *state) isReplaced(root heap.Value) bool { return s.written[s.stale[root]] }

// Recalled implements heap.Witness. Another call, or start-up code that the inventory skipped, may have filled what is empty.
func (t *Tracer) Recalled(slot *heap.Slot, value heap.Value) heap.Value {
	s, at := &t.state, t.m.Latest
	t.nameContainer(slot, value)
	switch value := value.(type) {
	case *heap.Func, *heap.Class, *heap.Module, *heap.External, *interp.Native:
		return value
	case *heap.List:
		if t.m.Predates(value.Born) {
			t.keep(value, slot)
		}
	case *heap.Object:
		if s.names[value.Body] = slot.Key; t.m.Predates(value.Born) {
			t.keep(value.Body, slot)
		}
	}
	if s.reads = append(s.reads, slot); s.written[slot] || t.m.Truth(heap.ByDefault(value)) != heap.No && !isFlagOrCount(value) || calls.IsCollection(value) {
		return value
	}
	if _, isNarrowed := value.(*heap.Choice); !isNarrowed && s.widened[slot] == nil {
		s.widened[slot] = t.widen(slot, value)
	}
	if _, isWide := s.widened[slot].(*heap.Choice); !isWide {
		return value
	}
	if !slices.Contains(s.recalled[slot], at) {
		s.recalled[slot] = append(s.recalled[slot], at)
	}
	return s.widened[slot]
}

func isFlagOrCount(v heap.Value) bool {
	_, isFlag := v.(heap.Bool)
	_, isCount := v.(heap.Num)
	return isFlag || isCount
}

// widen returns the choice between what a slot holds and what the program's assignments may put in it.
func (t *Tracer) widen(slot *heap.Slot, value heap.Value) heap.Value {
	alts := []heap.Alt{{Value: value}}
	for at, written := range t.Assignments(slot) {
		if written == nil {
			stale := term.Input(term.State, at)
			t.state.stale[stale], t.state.names[stale] = slot, slot.Key
			written = t.DeclaredType(slot).Mark(stale)
		}
		alts = append(alts, heap.Alt{Value: written, When: t.m.Doubt(nil)})
	}
	return t.m.Choose(alts)
}

// keep notes an older collection, to see what the handler does to it and to undo that. An empty one that the program fills is opened.
func (t *Tracer) keep(collection any, slot *heap.Slot) {
	s := &t.state
	old := s.keptBy[collection]
	if old == nil {
		old = &kept{name: slot.Key}
		s.keptBy[collection], s.kept = old, append(s.kept, old)
		var stale heap.Value
		isFilled := func() bool {
			stale = t.DeclaredType(slot).Element().Mark(term.Input(term.State, slot.At))
			s.names[t.Terms.Trails(stale)[0].Root] = slot.Key
			return t.IsFilled(slot)
		}
		switch collection := collection.(type) {
		case *heap.List:
			if old.list, old.items = collection, slices.Clone(collection.Items); len(old.items) == 0 && isFilled() {
				collection.Items = []heap.Item{{Value: stale, When: &heap.Condition{}}}
			}
			if old.start, old.revision = old.items, collection.Revision; len(old.items) == 0 {
				old.start = slices.Clone(collection.Items)
			}
		case *heap.Body:
			old.object = &heap.Object{Body: collection}
			if old.items, old.open = collection.Strays, collection.Open; calls.IsCollection(old.object) && len(old.object.Slots()) == 0 && old.open == nil && isFilled() {
				collection.Open = stale
			}
		}
	}
	if old.list != nil && slices.Equal(old.list.Items, old.start) {
		old.event = t.Event(action.Action{}, t.m.Latest)
		if old.event.Incidental = t.PurposeOfCode(table.Change); t.m.Frame().Func != nil {
			old.owner = t.m.Frame().Func.This
		}
	}
}

// compareCollections records what the handler did to older lists.
func (t *Tracer) compareCollections() {
	for _, old := range t.state.kept {
		if old.list == nil {
			continue
		}
		now := old.list.Items
		if slices.Equal(now, old.start) || len(now) == len(old.start) && sameItems(now, old.start) {
			continue
		}
		added := t.m.NewList(heap.Values(now[min(len(now), len(old.start)):])...)
		for _, item := range added.Items {
			if fn, ok := item.Value.(*heap.Func); ok && !fn.Ran {
				t.callBack(fn, t.m.NewCall(fn.Node, nil), &heap.Unknown{At: fn.Node}) // work that is queued
			}
		}
		if t.words.Purpose(old.name) == action.Queue && !slices.ContainsFunc(heap.Values(added.Items), heap.IsCallable) && !t.drain(old, added) {
			t.Lose(old.event.Chain[len(old.event.Chain)-1], "what takes from "+old.name+" was not followed")
		}
		event, effect := old.event, table.Create
		if len(added.Items) == 0 {
			effect = table.Destroy
		}
		purpose := event.Incidental
		event.Action = t.memoryAction(old.name, effect, added)
		event.Incidental = cmp.Or(event.Incidental, purpose)
		t.Events = append(t.Events, event)
	}
}

func (t *Tracer) restoreCollections() {
	for _, old := range t.state.kept {
		if old.list != nil {
			old.list.Items = old.items
		} else {
			old.object.Strays, old.object.Open = old.items, old.open
		}
	}
}

// sameItems reports whether a list was at most put in another order.
func sameItems(a, b []heap.Item) bool {
	return !slices.ContainsFunc(a, func(item heap.Item) bool { return !slices.Contains(heap.Values(b), item.Value) })
}

// Changed implements heap.Witness.
func (t *Tracer) Changed(holder *heap.Object, slot *heap.Slot, value heap.Value) {
	s := &t.state
	if slot != nil && slot.Key == "_" {
		return
	}
	var name string
	if holder != nil {
		name = s.names[holder.Body]
	}
	isEntry := holder != nil && (holder.IsMap || slot == nil)
	if !isEntry {
		name = strings.TrimPrefix(name+"."+slot.Key, ".")
	}
	wasEmpty := slot != nil && !s.written[slot] && t.m.Truth(heap.ByDefault(t.m.Force(slot.Held))) == heap.No
	if slot != nil {
		s.noteWrite(slot)
	}
	if fn, ok := value.(*heap.Func); ok && !fn.Ran && isEntry {
		t.callBack(fn, t.m.NewCall(fn.Node, nil), &heap.Unknown{At: fn.Node})
	}
	effect := table.Create
	if !wasEmpty && !isEntry && calls.IsCollection(value) && len(t.m.Items(value, nil)) == 0 || isEntry && heap.IsNothing(value) {
		effect = table.Destroy
	}
	done := t.memoryAction(name, effect, value)
	switch _, isCount := value.(heap.Num); {
	case effect == table.Destroy && !slices.Contains(s.lazy[slot], t.m.Latest):
	case !isEntry && (wasEmpty && !isCount && !heap.IsNothing(value) && (s.recalled[slot] != nil || !isFlagOrCount(value)) || s.lazy[slot] != nil) && !t.HoldsInput(value):
		done.Incidental, s.lazy[slot] = action.Startup, t.Chain(t.m.Latest)
	case done.Incidental != "":
	case done.Effect == table.Keep && (t.HoldsResult(value) || t.IsService(value) || holder != nil && t.IsService(holder) && !t.isSwitching()):
		done.Incidental = action.Cache // what came from outside, or a client's own state
	case done.Effect == table.Keep && (isCount && (holder == nil || slot != nil) || t.holdsCount(slot)):
		done.Incidental = action.Log
	}
	done.Incidental = cmp.Or(done.Incidental, t.PurposeOfCode(table.Change))
	if done.Incidental == "" {
		s.changes++
	}
	if done.Incidental == action.Startup || isEntry && heap.ClassOf(value) != nil && !t.HoldsResult(value) && !t.HoldsInput(value) {
		t.adopt(value, 0)
	}
	t.Record(done, t.m.Latest)
}

// isSwitching reports whether the handler itself has called a setter, such as setInstance, that is now running.
func (t *Tracer) isSwitching() bool {
	return t.HelperDepth() == 1 && t.words.Roles.Switches.Opens(t.m.Frame().Func.Node.Func.Name)
}

// memoryAction judges a write to the server's memory. It is surely a change if it keeps the caller's own data, or removes some.
func (t *Tracer) memoryAction(name string, effect table.Effect, value heap.Value) action.Action {
	// A field such as lastTenant remembers what a cached client was made for.
	remembers := t.words.Roles.Remembers.HasAny(name)
	switch {
	case effect == table.Destroy:
	case remembers || !t.HoldsInput(value):
		effect = table.Keep
	case t.HoldsResult(value):
		effect = table.Unknown // an answer that is kept with its question may only be remembered
	default:
		effect = table.Create
	}
	done := action.Action{Reach: action.Memory, Effect: effect, Detail: "write " + cmp.Or(name, term.Hole), Incidental: t.words.Purpose(name)}
	if effect == table.Keep && done.Incidental == "" && heap.ClassOf(value) == nil && !t.HoldsResult(value) && t.IsTime(value) {
		done.Incidental = action.Log
	}
	return done
}

// holdsCount reports whether a slot holds a number, which is then being advanced.
func (t *Tracer) holdsCount(slot *heap.Slot) bool {
	if slot == nil {
		return false
	}
	_, holds := heap.Alts(t.m.Force(slot.Held))[0].Value.(heap.Num)
	return holds
}

// Altered implements interp.Observer.
func (t *Tracer) Altered(receiver *heap.Unknown, value heap.Value, at *ir.Node) {
	t.AssignField(receiver, value, at)
	t.AssignAddress(value, at)
	if name := t.containerOf(receiver); name != "" && t.m.OnTrial() {
		t.writeContainer(name, table.Change, value, t.m.NewCall(at, nil))
	}
	for _, trail := range t.Terms.Trails(receiver) {
		if t.m.OnTrial() && trail.Source() == term.State {
			trail.Links = append(slices.Clone(trail.Links), &heap.Term{Op: heap.MemberOp, Name: at.Text})
			t.alter(trail, table.Change, value, at)
		}
	}
	if fn, ok := value.(*heap.Func); ok && !fn.Ran && t.m.OnTrial() {
		t.callBack(fn, t.m.NewCall(at, nil), &heap.Unknown{At: at})
	}
}

// alter records a write to something that another call left in the server's memory.
func (t *Tracer) alter(trail term.Trail, effect table.Effect, value heap.Value, at *ir.Node) {
	if at.Kind == ir.Member && calls.IsCollection(value) && len(t.m.Items(value, at)) == 0 && effect == table.Change {
		effect = table.Destroy
	}
	done := t.memoryAction(strings.Join(append([]string{t.state.names[trail.Root]}, trail.Names()...), "."), effect, value)
	done.Incidental = cmp.Or(done.Incidental, t.PurposeOfCode(table.Change))
	t.Record(done, at)
}
