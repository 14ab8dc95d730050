package behaviour

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
	"mcpcensus/extract/internal/sdk"
)

// Call implements interp.Models. It takes the calls that have a rule from the builtins, which would read the repository.
func (t *Tracer) Call(path string, call *interp.Call) heap.Value {
	t.NoteHeaders(path)
	symbol := &heap.External{Path: path}
	library, _ := t.rows.Library(path)
	if library == nil {
		return nil
	}
	rule := t.Rule(t.Callees(symbol, "")[0], call)
	if rule == nil || rule.Kind == "nothing" || !t.m.OnTrial() {
		return nil
	}
	result := t.Unseen(symbol, "", call)
	if unknown, ok := result.(*heap.Unknown); ok && unknown.Term == nil {
		return unknown.With(heap.Term{Op: heap.CallOp, Of: symbol, Parts: call.Args, Named: call.Named, At: call.At})
	}
	return result
}

// Unseen implements interp.Policy.
func (t *Tracer) Unseen(receiver heap.Value, method string, call *interp.Call) heap.Value {
	var result heap.Value
	callees := t.Callees(receiver, method)
	t.noteMutation(receiver, method, call)
	for _, one := range callees {
		result = cmp.Or(t.leave(one, call, len(callees) > 1), result)
	}
	unknown := t.m.UnknownFrom(receiver, call.At)
	if result != nil {
		return result
	}
	if !t.m.OnTrial() {
		if len(call.Args) == 1 && heap.IsCallable(call.Args[0]) && method == "" {
			return call.Args[0] // a wrapper
		}
	} else if !registers.MatchString(method) {
		t.fillPointers(call)
		if result := t.runCallbacks(call, t.handed(receiver, method, call)); result != nil && !t.rows.Data[method] {
			return result
		}
	}
	return &heap.Unknown{At: unknown.At, From: unknown.From}
}

// registers matches the methods that give a server a handler, which they do not run.
var registers = regexp.MustCompile(`^(?i:(?:add|register|set)_?(?:session)?(?:tool|prompt|resource(?:template)?)s?)$`)

// leave records what a call does if it is of one calls.Callee. It returns the call's value if that is known.
func (t *Tracer) leave(one calls.Callee, call *interp.Call, hasRivals bool) heap.Value {
	if class := t.interfaceOf(one.Trail); class != nil && t.m.OnTrial() && one.Name != "()" {
		if result, told := t.callInterface(class, one, call); told {
			return result
		}
	}
	rule := t.Rule(one, call)
	switch {
	case rule != nil && (rule.Kind == "same" || rule.Kind == "checked" || rule.Kind == "calls" || rule.Kind == "supplies"):
		return t.Pass(rule, call)
	case !t.m.OnTrial():
		return nil
	case calls.WrappedFunction(one) != nil:
		return t.m.Call(calls.WrappedFunction(one), call)
	case rule != nil:
		t.Act(rule, one, call)
	case t.IsOnData(one, call), strings.HasPrefix(one.Name, interp.Neutral):
	case one.Library != nil && !one.Library.ByName && !t.mayBeMissing(one, call):
		return t.wrapped(one, call)
	case one.Path != "":
		t.ByName(one, call)
		if t.words.Roles.Wraps.HasAny(one.Name) {
			return t.wrapped(one, call)
		}
	default:
		return t.leaveUnplaced(one, call, hasRivals)
	}
	return nil
}

// mayBeMissing reports whether a call of a library that reaches something sounds like an action that its row forgot.
func (t *Tracer) mayBeMissing(one calls.Callee, call *interp.Call) bool {
	effect, _ := t.words.Judge(one.Name)
	return one.Library.Reaches != "" && !t.rows.Data[one.Name] && len(call.Args) > 0 && calls.IsAwaited(call.At) && (effect > table.Unknown || t.words.Roles.Sends[heap.Fold(one.Name)])
}

// wrapped returns the client that a call of a library which only computes is given, since its result may stand for that client.
func (t *Tracer) wrapped(one calls.Callee, call *interp.Call) heap.Value {
	for i := range call.Args {
		if arg := call.Arg(i); (one.Library == nil || one.Library.Reaches == "") && t.words.Roles.Wraps.HasAny(one.Name) && !heap.IsCallable(arg) && (t.IsService(arg) || heap.ClassOf(arg) != nil) {
			return arg
		}
	}
	return nil
}

// leaveUnplaced judges a call whose receiver belongs to no library that is known.
func (t *Tracer) leaveUnplaced(one calls.Callee, call *interp.Call, hasRivals bool) heap.Value {
	root, source := one.Trail.Root, one.Trail.Source()
	if unknown, ok := root.(*heap.Unknown); ok && unknown.From == "server" {
		source = term.Context
	}
	computed := heap.TermOf(root) != nil && source == ""
	object, isObject := root.(*heap.Object)
	isValue := !heap.IsUnknown(root) && !heap.IsNothing(root) && (!isObject || object.IsMap) && !heap.IsClass(root)
	_, isModule := root.(*heap.Module)
	switch {
	case one.Name != "()" && (computed || isValue && !isModule):
		return nil
	case heap.IsClass(root) && len(one.Trail.Links) == 0 && t.m.Unit.Family.FieldsHaveAccessors && t.m.Method(heap.ClassOf(root), one.Name) == nil:
		return nil // the compiler or Lombok wrote it
	case isObject && object.Constant != nil && t.m.Unit.Family.TypesAreValues && len(one.Trail.Links) == 0 && one.Name == "()":
		return nil // an enum's variant that holds values
	case heap.IsNothing(root) && (hasRivals || calls.IsOptional(call.At)):
		return nil
	case source == term.State && t.state.isReplaced(root):
		return nil // the handler has set it since, and that value is followed in its own right
	case (source == term.Context && len(one.Trail.Links) <= 2 || t.words.Roles.Context[calls.ReceiverName(call.At)]) && t.isProtocol(one.Name):
		return nil
	case (one.Name == "start" || one.Name == "join") && t.words.Roles.Threads.Ends(calls.ReceiverName(call.At)):
		return nil
	case t.ByArguments(one, call):
		return nil
	}
	isData := t.rows.Data[one.Name]
	if !isData || calls.IsAwaited(call.At) && !one.Trail.IsCallers() {
		if methods := t.MethodsCalled(one.Name, calls.ReceiverName(call.At), call.At); methods != nil {
			return t.m.Call(t.withoutOtherProviders(methods), call)
		}
	}
	effect, _ := t.words.Judge(one.Name)
	switch {
	case one.Trail.IsCallers() && one.Name != "()":
	case one.Name != "()" && slices.ContainsFunc(calls.ReceiverNames(call.At), t.words.Roles.Remote.Ends) && (!isData || t.words.Roles.Resource[heap.Fold(one.Name)]):
		t.ByName(one, call) // a client that the project has no class for is a library's
	case source == term.State && isData && effect > table.Unknown && (!t.words.Roles.Derives[one.Name] || !t.m.Unit.Family.Scripted):
		t.alter(one.Trail, effect, call.Rest(0), call.At)
	case isData && (effect <= table.Unknown || !calls.IsAwaited(call.At)), effect == table.Nothing && !calls.IsAwaited(call.At):
	case one.Name == "()" && t.words.Roles.Settles[strings.TrimLeft(call.At.LastName(), "#_")]:
	case t.m.Unit.Family.FieldsHaveAccessors && len(call.Args) == 0 && call.Named == nil && calls.IsUsed(call.At) && t.isFieldName(one.Name):
	case one.Name == "()":
		t.Lose(call.At, "the function that is called here is not known")
	default:
		t.Lose(call.At, "the receiver of "+one.Name+" is not known")
	}
	return nil
}

// isFieldName reports whether a name has no verb, as that of a record's accessor has none.
func (t *Tracer) isFieldName(name string) bool {
	_, hasVerb := t.words.Judge(name)
	return !hasVerb && name != "()"
}

// isProtocol reports whether a method of the server, or of a handler's context, only talks to the client.
func (t *Tracer) isProtocol(name string) bool {
	name = heap.Fold(name)
	return t.words.Roles.Protocol[name] || strings.HasPrefix(name, "notify") || strings.HasPrefix(name, "send") && sdk.ContainsAny(name, []string{"changed", "updated", "log", "progress"})
}

// watchedLibrary lets the tracer see the calls that the builtins model.
type watchedLibrary struct {
	interp.Library
	t *Tracer
}

func (l watchedLibrary) Method(receiver heap.Value, name string) interp.Builtin {
	model, t := l.Library.Method(receiver, name), l.t
	_, isText := receiver.(heap.Str)
	if model == nil || !t.m.OnTrial() {
		return model
	}
	if isText && t.rows.AnyValue.Exact(name) != nil {
		return nil
	}
	return func(call *interp.Call) heap.Value {
		// A library's object may mean something else by a name such as copy.
		if heap.IsUnknown(receiver) && (call.Named != nil || len(call.Args) > 0 && !heap.IsCallable(call.Args[0])) {
			if effect, _ := t.words.Judge(name); effect > table.Unknown {
				return nil
			}
		}
		t.noteMutation(receiver, name, call)
		result := model(call)
		if result != nil && !onlyStores(receiver, name, call) {
			t.runCallbacks(call, &heap.Unknown{At: call.At})
		}
		return result
	}
}
