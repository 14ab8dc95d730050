package behaviour

import (
	"slices"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
	"mcpcensus/extract/internal/source/project"
)

// This file covers what unseen code may do with its arguments.

// runCallbacks runs the functions among a call's arguments, and in its records, that have not run. It returns the result
// of one that is the only argument of its kind, since the library is then most likely retrying it or timing it.
func (t *Tracer) runCallbacks(call *interp.Call, given *heap.Unknown) (result heap.Value) {
	args, count := slices.Clone(call.Args), 0
	if call.Named != nil {
		args = append(args, call.Named)
	}
	for _, arg := range args {
		for _, alt := range heap.Alts(arg) {
			switch value := alt.Value.(type) {
			case *heap.Func:
				if !value.Ran || t.m.Predates(value.Scope.Born) && given.Term != nil {
					result, count = t.callBack(value, call, given), count+1
				}
			case *heap.External:
				if rule := t.Rule(t.Callees(value, "")[0], call); rule != nil && rule.Kind == "destroy" {
					call.Apply(value, given)
				}
			case *heap.Object:
				t.runHooks(value, call, given)
				for _, slot := range value.Order {
					if fn, ok := slot.Held.(*heap.Func); ok && !fn.Ran && !t.m.Predates(value.Born) {
						t.callBack(fn, call, given)
					}
				}
			}
		}
	}
	if count != 1 || heap.IsNothing(result) || call.At.Kind == ir.New || !heap.IsUnknown(result) {
		return nil
	}
	return result
}

// onlyStores reports whether a call puts a record of several functions in a map. That is a service kept for later, and no job to run.
func onlyStores(receiver heap.Value, method string, call *interp.Call) bool {
	holder, isObject := receiver.(*heap.Object)
	if !isObject || !holder.IsMap || method != "set" {
		return false
	}
	return !slices.ContainsFunc(heap.Alts(call.Arg(1)), func(alt heap.Alt) bool {
		record, ok := alt.Value.(*heap.Object)
		return !ok || len(slices.DeleteFunc(slices.Clone(record.Order), func(slot *heap.Slot) bool { return !heap.IsCallable(slot.Held) })) <= maxJobFunctions
	})
}

// maxJobFunctions is enough for a job's own function and what settles it.
const maxJobFunctions = 2

// callBack runs a function as a library might: at some time or never, and with what the library gives.
func (t *Tracer) callBack(fn *heap.Func, call *interp.Call, given heap.Value) (result heap.Value) {
	var args []heap.Value
	for range max(1, len(ownParameters(fn))) {
		args = append(args, given)
	}
	t.m.Under(t.m.Doubt(nil), func() {
		result = call.Apply(fn, args...)
		t.m.Exit = heap.Stayed
	})
	return result
}

// fillPointers lets unseen code write through the pointers that it is given.
func (t *Tracer) fillPointers(call *interp.Call) {
	for _, arg := range call.At.List {
		// As in TryGetValue(key, out var found).
		if arg != nil && arg.Kind == ir.Declare && call.At.Kind == ir.Call && call.Scope != nil && call.This != nil {
			t.m.Bind(arg.A, (&heap.Unknown{At: arg}).With(heap.Term{Op: heap.MemberOp, Of: call.This}), call.Scope, interp.Assigning)
		}
	}
	if !t.m.Unit.Family.Structs || call.Scope == nil || call.At.Kind != ir.Call {
		return
	}
	effect, _ := t.words.Judge(call.At.LastName())
	for i, arg := range call.At.List {
		object, isObject := call.Arg(i).(*heap.Object)
		filled := (&heap.Unknown{At: arg}).With(heap.Term{Op: heap.DerivedOp, Parts: append([]heap.Value{call.This}, call.Args...)})
		if trails := t.Terms.Trails(call.This); len(trails) == 1 && trails[0].IsCallers() {
			filled = term.Input(term.Arguments, arg)
		}
		switch {
		case arg == nil || isObject && t.m.Predates(object.Born):
		case arg.Kind == ir.Unary && arg.Text == "&" && arg.A != nil && arg.A.Kind != ir.Composite && (!isObject || object.Type == "" && (effect <= table.Read || len(object.Order) == 0)):
			t.m.Bind(arg.A, t.typedLike(object, filled), call.Scope, interp.Assigning)
		case isObject && arg.Kind == ir.Name && !object.ByValue && object.Class != nil && len(object.Order) == 0:
			object.Open = filled
		}
	}
}

// typedLike gives an unknown value the type of the struct that it replaces.
func (t *Tracer) typedLike(old *heap.Object, unknown heap.Value) heap.Value {
	if old == nil || old.Class == nil {
		return unknown
	}
	name := &ir.Node{Kind: ir.Name, Text: old.Class.Decl.Name, File: old.Class.At.File}
	return interp.Typed{Node: name, Scope: old.Class.Scope}.Mark(unknown)
}

// drain runs the other methods of a queue's owner that name it, and reports whether they act on what a handler has added.
// What they also do with an empty queue is not the handler's doing.
func (t *Tracer) drain(queue *kept, added *heap.List) (acts bool) {
	for _, class := range t.m.Lineage(heap.ClassOf(queue.owner)) {
		for _, member := range class.Decl.Members {
			if !member.IsMethod() || len(project.Find(member.Value.Source(), queue.name)) == 0 || slices.ContainsFunc(queue.event.Chain, member.Value.Covers) {
				continue
			}
			fn := (&heap.Func{Closure: &heap.Closure{Node: member.Value, Scope: class.ScopeOf(member)}, Class: class}).BoundTo(queue.owner)
			consume := func(items []heap.Item) []Event {
				first := len(t.Events)
				queue.list.Items, t.repeats = slices.Clone(items), map[summaryKey]*summary{}
				t.callBack(fn, t.m.NewCall(member.Value, nil), &heap.Unknown{At: member.Value})
				events := slices.Clone(t.Events[first:])
				t.Events = t.Events[:first]
				return events
			}
			idle := consume(nil)
			for _, event := range consume(added.Items) {
				if event.Reach != action.Memory && !slices.ContainsFunc(idle, func(other Event) bool { return other.Detail == event.Detail }) {
					event.Chain = slices.Concat(queue.event.Chain, event.Chain)
					t.Events, acts = append(t.Events, event), true
				}
			}
		}
	}
	return acts
}

// handed returns what a library gives a callback: something of its own, or for a listener, an event.
func (t *Tracer) handed(receiver heap.Value, method string, call *interp.Call) *heap.Unknown {
	if method == "on" || method == "once" {
		return (&heap.Unknown{At: call.At}).With(heap.Term{Op: heap.DerivedOp})
	}
	return t.m.UnknownFrom(receiver, call.At).With(heap.Term{Op: heap.CallOp, Of: receiver, Name: method, At: call.At})
}
