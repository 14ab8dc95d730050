package behaviour

import (
	"cmp"
	"slices"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/pass/behaviour/judge"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// Most of a handler's steps go on formatting what it fetched. A costly function that is shown to do nothing, whatever data
// it is given, is not run again.

// cost is what is known of a function.
type cost uint8

const (
	untried      cost = iota
	worthSummary      // one call took more steps than looking it up would
	costly            // one call took many steps and did nothing
	active            // a call with every argument unknown did something
)

// bound is a function with what it has captured, and its receiver if that can act. One wrapper may serve many tools.
type bound struct {
	closure  *heap.Closure
	receiver heap.Value
}

const costlySteps = 600

// isQuiet reports whether a call can be skipped. The first time that it is asked about a costly function, it tries that out.
func (t *Tracer) isQuiet(fn *heap.Func, call *interp.Call) bool {
	known := t.costs[fn.Node]
	if known != costly || judge.IsConstructor(fn) || !t.m.Predates(fn.Scope.Born) || !t.areData(call.Args) || call.Named != nil && !t.areData([]heap.Value{call.Named}) {
		return false
	}
	key := bound{fn.Closure, cmp.Or(fn.This, call.This)}
	if key.receiver != nil && t.areData([]heap.Value{key.receiver}) {
		key.receiver = heap.ClassOf(key.receiver)
	}
	if !t.quiet[key] {
		t.costs[fn.Node] = active
		blind := call.With()
		anything := term.Input(term.Arguments, fn.Node)
		for range ownParameters(fn) {
			blind.Args = append(blind.Args, anything)
		}
		blind.This = call.This
		events, sent, written, listed := len(t.Events), len(t.Sent), len(t.state.written), t.state.listChanges()
		t.m.Under(t.m.Doubt(nil), func() {
			t.m.Run(fn, blind)
			t.m.Exit = heap.Stayed
		})
		if len(t.Events) == events && len(t.Sent) == sent && len(t.state.written) == written && t.state.listChanges() == listed && !t.m.Spent() {
			t.costs[fn.Node], t.quiet[key] = costly, true
		}
		t.Events, t.Sent = t.Events[:events], t.Sent[:sent]
	}
	return t.quiet[key]
}

// areData reports whether values hold no function, client or state through which a callee could act.
func (t *Tracer) areData(values []heap.Value) bool {
	return !term.Finds(t.m.NewList(values...), func(part heap.Value) (acts, descend bool) {
		switch part := part.(type) {
		case heap.Callable:
			return true, false
		case *heap.List:
			return t.m.Predates(part.Born), true
		case *heap.Object:
			return part.Type != "" || part.Class != nil && t.words.Roles.Client.HasAny(part.Class.Decl.Name), true
		case *heap.Unknown:
			return slices.ContainsFunc(t.Terms.Trails(part), func(trail term.Trail) bool {
				return trail.Source() == term.Context || trail.Source() == term.State || t.IsClient(trail)
			}), false
		}
		return false, true
	})
}

// maxResults is how many different records a call may return before only their making is kept.
const maxResults = 8

// blurred replaces a result that is one of many plain records, since every use of it would be run once for each.
func (t *Tracer) blurred(result heap.Value, call *interp.Call) heap.Value {
	choice, ok := result.(*heap.Choice)
	if !ok || len(choice.Alts) <= maxResults {
		return result
	}
	var records []heap.Value
	rest := slices.DeleteFunc(slices.Clone(choice.Alts), func(alt heap.Alt) bool {
		record, ok := alt.Value.(*heap.Object)
		if ok = ok && !t.m.Predates(record.Born) && record.Class == nil && t.areData([]heap.Value{record}); ok {
			records = append(records, record)
		}
		return ok
	})
	if len(records) <= maxResults {
		return result
	}
	return t.m.Choose(append(rest, heap.Alt{Value: heap.Lost(call.At).With(heap.Term{Op: heap.DerivedOp, Parts: records})}))
}

// skipQuiet gives the result of a call that is skipped, and lets it have filled the collections that it was given.
func (t *Tracer) skipQuiet(fn *heap.Func, call *interp.Call) heap.Value {
	parts := slices.Clone(call.Args)
	if call.Named != nil {
		parts = append(parts, call.Named)
	}
	result := (&heap.Unknown{At: call.At}).With(heap.Term{Op: heap.DerivedOp, Parts: parts})
	for _, arg := range call.Args {
		if list, ok := arg.(*heap.List); ok {
			t.m.PushWhen(list, result, t.m.Doubt(nil))
		}
	}
	return interp.Typed{Node: fn.Node.Func.Result, Scope: fn.Scope}.Mark(result)
}
