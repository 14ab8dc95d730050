package behaviour

import (
	"cmp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/term"
	"mcpcensus/extract/internal/sdk"
)

// dispatcher returns what calls a server's one handler for all its tools, with the tool's name fixed. It may return nil.
func (t *Tracer) dispatcher(registration *sdk.Registration, name string) func() {
	handler := t.c.Dispatcher(registration)
	if handler == nil && registration.Library.Dispatcher != "" {
		handler = t.MethodsCalled(registration.Library.Dispatcher, "", registration.At)
	}
	if handler == nil && registration.Library.Name == "" {
		handler = t.ownDispatcher(registration.At)
	}
	if handler == nil {
		return nil
	}
	wasRead := false
	tool := func() heap.Value {
		return t.m.Delay(registration.At, func() heap.Value {
			wasRead = true
			return heap.Str{Text: name}
		})
	}
	return func() {
		t.dispatched, t.listed = name, []*ir.Node{registration.At}
		if record, ok := registration.Tool.(*heap.Object); ok {
			t.listed = append(t.listed, record.At)
		}
		t.m.Each(t.withoutOtherProviders(t.m.Present(handler)), func(handler heap.Value) heap.Value {
			return t.m.Call(handler, t.dispatch(handler, tool(), registration.At))
		})
		if !wasRead && !t.isAlone {
			t.Events, t.Sent = nil, nil
			t.Lose(registration.At, "the handler for all tools was not seen to read the tool's name")
		}
	}
}

// A choice among so many objects, under a dispatcher, is taken for the server's table of tools.
const (
	minNamedTools   = 3
	minUnnamedTools = 24
)

// Receiver implements interp.Observer. Where the name did not pick one of a table's tools, the others' actions must not be laid at its door.
func (t *Tracer) Receiver(choice *heap.Choice, at *ir.Node) heap.Value {
	if providers := t.withoutOtherProviders(choice); providers != heap.Value(choice) {
		return providers
	}
	if t.dispatched == "" || len(choice.Alts) < minNamedTools {
		return choice
	}
	nameOf := func(alt heap.Alt) string {
		if object, ok := alt.Value.(*heap.Object); ok && object.FoldedSlot("name") != nil {
			return heap.Text(object.FoldedSlot("name").Held)
		}
		return ""
	}
	if slices.ContainsFunc(choice.Alts, func(alt heap.Alt) bool { return nameOf(alt) == t.dispatched }) {
		return t.m.Choose(slices.DeleteFunc(slices.Clone(choice.Alts), func(alt heap.Alt) bool { return nameOf(alt) != "" && nameOf(alt) != t.dispatched }))
	}
	classes := map[*heap.Class]bool{}
	for _, alt := range choice.Alts {
		classes[heap.ClassOf(alt.Value)] = true
	}
	if len(classes) < minUnnamedTools {
		return choice
	}
	t.Lose(at, "the tool's name does not show which of many handlers runs")
	return heap.Lost(at).With(heap.Term{Op: heap.DerivedOp})
}

// withoutOtherProviders takes it that, of sibling classes which each list tools, the one that listed the tool serves it.
func (t *Tracer) withoutOtherProviders(v heap.Value) heap.Value {
	choice, isChoice := v.(*heap.Choice)
	if !isChoice || t.listed == nil {
		return v
	}
	classOf := func(alt heap.Alt) *heap.Class {
		if method, ok := alt.Value.(*heap.Func); ok {
			return method.Class
		}
		return heap.ClassOf(alt.Value)
	}
	for _, alt := range choice.Alts {
		provider := classOf(alt)
		if provider == nil {
			continue
		}
		at := slices.IndexFunc(provider.Decl.Members, func(member *ir.ClassMember) bool {
			return member.Value != nil && slices.ContainsFunc(t.listed, member.Value.Covers)
		})
		if at < 0 {
			continue
		}
		left := slices.DeleteFunc(slices.Clone(choice.Alts), func(other heap.Alt) bool {
			line := t.m.Lineage(classOf(other))
			isSibling := slices.ContainsFunc(t.m.Lineage(provider), func(base *heap.Class) bool { return slices.Contains(line, base) }) && !slices.Contains(line, provider)
			return isSibling && t.m.Method(line[0], provider.Decl.Members[at].Name) != nil
		})
		if len(left) < len(choice.Alts) {
			return t.m.Choose(left)
		}
		break
	}
	return v
}

// dispatch makes the arguments of a dispatcher. SDKs and hand-written servers pass a name and the arguments, a request, or
// its parameters, so each is given what its name asks for, and else one record that serves as either of the last two.
func (t *Tracer) dispatch(handler, tool heap.Value, at *ir.Node) *interp.Call {
	m := t.m
	fn, isOwn := handler.(*heap.Func)
	var params []ir.Param
	if isOwn {
		at, params = fn.Node, ownParameters(fn)
	}
	arguments, context := term.Input(term.Arguments, at), term.Input(term.Context, at)
	request := m.Record(at, "name", tool)
	request.Loose, request.Open = true, context
	// A Python server without an SDK takes the message as it was decoded, and may check that it is a dictionary.
	request.IsMap = isOwn && m.Unit.Family.ClassBodyRuns && strings.Contains(fn.Node.Source(), `.get("method"`)
	m.Put(request, "arguments", arguments, at)
	m.Put(request, "method", heap.Str{Text: "tools/call"}, at)
	m.Put(request, "params", request, at)
	m.Put(request, "get", &interp.Native{Run: func(c *interp.Call) heap.Value { return m.Member(request, heap.Text(c.Arg(0)), c.At) }}, at)
	call := m.NewCall(at, nil)
	if len(params) == 0 || params[0].Flags.Has(ir.Rest) {
		if call.Args = []heap.Value{request, context}; m.Unit.Family.ClassBodyRuns {
			call.Args = []heap.Value{tool, arguments}
		}
		return call
	}
	for _, param := range params {
		var value heap.Value = request
		switch name := heap.Fold(param.Pattern.LastName()); {
		case name == "name" || name == "toolname" || name == "tool":
			value = tool
		case name == "arguments" || name == "args" || len(call.Args) > 0 && call.Args[len(call.Args)-1] == tool:
			value = arguments
		case name == "method":
			value = heap.Str{Text: "tools/call"}
		case strings.HasSuffix(name, "id") || t.isContext(param, fn) && (len(call.Args) > 0 || !m.Unit.Family.ImplicitThis && len(params) > 1):
			value = cmp.Or(t.serviceFor(param, fn), heap.Value(context))
		case t.serviceFor(param, fn) != nil:
			value = t.serviceFor(param, fn)
		}
		call.Args = append(call.Args, value)
	}
	return call
}

// ownDispatcher finds the function in which a server without an SDK answers tools/call, near where it lists its tools.
func (t *Tracer) ownDispatcher(listed *ir.Node) heap.Value {
	source := t.m.Project.Source(listed.File.Path)
	if source == nil {
		return nil
	}
	module := t.m.Load(source)
	for _, offset := range source.Offsets("tools/call") {
		place := &ir.Node{File: module.File, Start: offset, End: offset + 1}
		if found := t.HolderOf(module, place); found != nil && strings.ContainsAny(source.Text()[offset-1:offset], `"'`) {
			return found
		}
	}
	return nil
}
