package behaviour

import (
	"cmp"
	"regexp"
	"slices"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
	"mcpcensus/extract/internal/sdk"
)

// starter returns what calls a tool's handler with unknown arguments, or nil if it has none that was found.
func (t *Tracer) starter(registration *sdk.Registration, name string) func() {
	handler := t.c.Handler(registration)
	if method := registration.Method(); method != nil {
		if handler = method; method.Class != nil {
			handler = method.BoundTo(t.InstanceOf(method.Class, method.Node))
		} else if method.Node.Func.Flags.Has(ir.Self) {
			handler = cmp.Or(t.HolderOf(method.Scope.Module, method.Node), heap.Value(method.BoundTo(&heap.Unknown{At: method.Node})))
		}
	}
	if handler == nil || heap.IsNothing(handler) {
		if dispatch := t.dispatcher(registration, name); dispatch != nil {
			return dispatch
		}
		handler = t.heldHandler(registration.Tool)
	}
	if handler == nil {
		return nil
	}
	return func() {
		t.m.Each(t.m.Present(handler), func(handler heap.Value) heap.Value {
			if object, ok := handler.(*heap.Object); ok && object.Class != nil {
				handler = cmp.Or(t.heldHandler(object), handler)
			}
			events, runs := len(t.Events), t.runs
			result := t.m.Call(handler, t.handlerCall(handler, registration))
			if len(t.Events) == events && t.runs == runs {
				t.Lose(registration.At, "the tool's handler is none of the project's functions")
			}
			return result
		})
	}
}

// handlerFields are where frameworks keep the function that runs a tool.
var handlerFields = []string{"fn", "handler", "execute", "callback", "run", "call", "apply", "invoke", "handle"}

func (t *Tracer) heldHandler(tool heap.Value) heap.Value {
	for _, field := range handlerFields {
		if handler, ok := t.m.Present(t.c.Field(tool, field)).(*heap.Func); ok {
			return handler
		}
		if object, ok := tool.(*heap.Object); ok && t.m.Method(object.Class, field) != nil {
			return t.m.Method(object.Class, field).BoundTo(object)
		}
	}
	return nil
}

// handlerCall gives a handler its arguments, each as the caller's or as the SDK's.
func (t *Tracer) handlerCall(handler heap.Value, registration *sdk.Registration) *interp.Call {
	fn, isOwn := handler.(*heap.Func)
	if !isOwn {
		return t.m.NewCall(registration.At, nil, term.Input(term.Arguments, registration.At), term.Input(term.Context, registration.At))
	}
	call := t.m.NewCall(fn.Node, nil)
	// A Python function or an annotated method has one parameter for each of the tool's.
	spread := registration.Method() != nil && !t.m.Unit.Family.TypesAreValues || t.m.Unit.Family.ClassBodyRuns
	for _, param := range ownParameters(fn) {
		name := param.Pattern.LastName()
		switch {
		case param.Flags.Has(ir.Keywords):
			call.Named = t.m.NewMap(fn.Node)
			call.Named.Open = term.Input(term.Arguments, fn.Node)
		case param.Flags.Has(ir.Rest) && spread:
		case param.Flags.Has(ir.Rest):
			call.Args = append(call.Args, term.Input(term.Arguments, fn.Node), term.Input(term.Context, fn.Node))[:max(2, len(call.Args))]
		case param.Default.LastName() == "Depends":
			call.Args = append(call.Args, heap.Undefined)
		case t.isContext(param, fn) || t.m.Unit.Family.CallGivesThis && len(call.Args) > 0:
			call.Args = append(call.Args, cmp.Or(t.serviceFor(param, fn), heap.Value(term.Input(term.Context, fn.Node))))
		case spread:
			call.Args = append(call.Args, term.Input(name, fn.Node))
		default:
			call.Args = append(call.Args, term.Input(term.Arguments, fn.Node))
		}
	}
	if len(call.Args) == 0 && !spread {
		call.Args = []heap.Value{term.Input(term.Arguments, fn.Node)} // for a block that names no parameter
	}
	return call
}

// serviceFor returns the server's instance of a parameter's type, in a compiled language, or nil if that is a message or a library's.
func (t *Tracer) serviceFor(param ir.Param, fn *heap.Func) heap.Value {
	if t.m.Unit.Family.Scripted {
		return nil
	}
	class, ok := t.Resolve(interp.Typed{Node: param.Type, Scope: fn.Scope}).(*heap.Class)
	if !ok || t.words.Roles.Messages.HasAny(class.Decl.Name) || t.words.Roles.Messages.HasAny(param.Pattern.LastName()) {
		return nil
	}
	if instance := t.InstanceOf(class, fn.Node); !heap.IsUnknown(instance) {
		return instance
	}
	return nil
}

func ownParameters(fn *heap.Func) []ir.Param {
	params := fn.Node.Func.Parameters()
	if fn.This != nil && fn.Node.Func.Flags.Has(ir.Self) && len(params) > 0 {
		return params[1:]
	}
	return params
}

// isContext reports whether the SDK or a container supplies a parameter.
func (t *Tracer) isContext(param ir.Param, fn *heap.Func) bool {
	if param.Type == nil {
		return t.words.Roles.Context[heap.Fold(param.Pattern.LastName())]
	}
	declared := interp.Typed{Node: param.Type, Scope: fn.Scope}
	if words := table.Split(t.InnerType(declared).Name()); len(words) > 0 && t.words.Roles.Context[words[len(words)-1]] {
		return true
	}
	switch kind := t.Resolve(declared).(type) {
	case *heap.Class:
		return t.m.Unit.Family.ImplicitThis && (kind.Decl.Flags.Has(ir.Abstract) || hasMethods(kind) && (t.words.Roles.Client.HasAny(kind.Decl.Name) || t.takesNoData(kind)))
	case *heap.External:
		library, _ := t.rows.Library(kind.Path)
		return t.m.Unit.Family.ImplicitThis && (library != nil && library.Reaches != "" || library == nil && t.words.Roles.Client.HasAny(declared.Name()))
	}
	return false
}

var settable = regexp.MustCompile(`\b(set;|init;|record\s)`)

// takesNoData reports whether a class has no property that a serializer could fill, in a language that has properties.
func (t *Tracer) takesNoData(class *heap.Class) bool {
	return !t.m.Unit.Family.FieldsHaveAccessors && !settable.MatchString(class.At.Source())
}

func hasMethods(class *heap.Class) bool {
	return slices.ContainsFunc(class.Decl.Members, func(member *ir.ClassMember) bool { return member.IsMethod() && !member.Flags.Has(ir.Constructor) })
}
