package behaviour

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/judge"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// This file follows a call of a method that an interface of a compiled language only declares.

// interfaceOf returns the project's interface that is the type at a trail's end, or nil.
func (t *Tracer) interfaceOf(trail term.Trail) *heap.Class {
	if t.m.Unit.Family.Scripted {
		return nil
	}
	for _, link := range slices.Backward(trail.Links) {
		if link.Op != heap.TypedOp {
			break
		}
		if class, ok := t.Resolve(interp.Typed{Node: link.At, Scope: link.Scope}).(*heap.Class); ok && class.Decl.Flags.Has(ir.Abstract) {
			return class
		}
	}
	return nil
}

// callInterface goes by the method's annotations, then by the library's type that the interface extends, and then by the
// project's methods of that name. It reports whether any of them told.
func (t *Tracer) callInterface(class *heap.Class, one calls.Callee, call *interp.Call) (result heap.Value, told bool) {
	method := t.m.Method(class, one.Name)
	if method != nil && t.actOnAnnotations(method, one, call) {
		t.Results[call.At] = true
		return nil, true
	}
	if one.Path = t.ForeignPath(class); one.Path != "" {
		if one.Library, _ = t.rows.Library(one.Path); one.Library != nil && one.Library.Reaches != "" {
			one.Trail = term.Trail{Root: &heap.External{Path: one.Path}}
			return t.leave(one, call, false), true
		}
	}
	if methods := t.ImplementationsOf(one.Name, call.At); methods != nil {
		return t.m.Call(t.withoutOtherProviders(methods), call), true
	}
	if t.rows.Data[one.Name] && (method == nil && !t.m.Unit.Family.MethodsOutsideTypes || len(call.Args) == 0) {
		return nil, false
	}
	t.Lose(call.At, "no implementation of "+class.Decl.Name+"."+one.Name+" was found")
	return nil, true
}

// actOnAnnotations treats the annotations of a method as calls of the row "@", and reports whether any has a rule.
func (t *Tracer) actOnAnnotations(method *heap.Func, one calls.Callee, call *interp.Call) (found bool) {
	one.Library, _ = t.rows.Library("@")
	// The annotations of one method share a draft.
	one.Trail = term.Trail{Links: []*heap.Term{{Op: heap.CallOp, At: call.At}}}
	t.Forget(call.At)
	for _, candidate := range append([]*heap.Func{method}, method.Overloads...) {
		if len(method.Overloads) > 0 && len(candidate.Node.Func.Parameters()) != len(call.Args) {
			continue
		}
		for _, annotation := range candidate.Node.Func.Decorators {
			rule := one.Library.Exact(annotation.LastName())
			if rule == nil {
				continue
			}
			given := t.m.Arguments(annotation, candidate.Scope)
			if verb, path, isLine := strings.Cut(heap.Text(given.Arg(0)), " "); isLine && slices.Contains(judge.HTTPMethods, verb) {
				given.Args = []heap.Value{heap.Str{Text: verb}, heap.Str{Text: path}}
			}
			given.At, found = call.At, true
			t.Act(rule, one, given)
		}
	}
	return found
}

// Supplied returns what a container or a generator of clients gives for the type that a call names, or nil.
func (t *Tracer) Supplied(call *interp.Call) heap.Value {
	for _, named := range append([]heap.Value{call.Type()}, call.Args...) {
		switch kind := t.m.Force(named).(type) {
		case *heap.Class:
			return t.typedLike(&heap.Object{Body: &heap.Body{Class: kind}}, t.InstanceOf(kind, call.At))
		case *heap.External:
			return (&heap.Unknown{At: call.At, From: kind.Path}).With(heap.Term{Op: heap.CallOp, Of: kind, At: call.At})
		}
	}
	return nil
}

// runHooks runs the methods through which a library uses an object of the project's: all those of an anonymous class,
// and else the one that runs a task.
func (t *Tracer) runHooks(object *heap.Object, call *interp.Call, given heap.Value) {
	if object.Class == nil || !t.m.Unit.Family.ImplicitThis || t.m.Predates(object.Born) || t.ForeignPath(object.Class) == "" {
		return
	}
	for _, member := range object.Class.Decl.Members {
		if fn := t.m.Method(object.Class, member.Name); fn != nil && !t.IsRunning(fn.Node) && (object.Class.Decl.Name == "" || member.Name == "run" || member.Name == "call") {
			t.callBack(fn.BoundTo(object), call, given)
		}
	}
}
