package interp

import (
	"cmp"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
)

func (m *Machine) evalCall(n *ir.Node, scope *heap.Scope) heap.Value {
	callee := n.A
	if callee == nil || !m.Policy.Enters(n) {
		return &heap.Unknown{At: n}
	}
	switch {
	case callee.Kind == ir.Super || callee.Kind == ir.This || callee.Kind == ir.Member && callee.A != nil && callee.A.Kind == ir.Super:
		return m.callChained(callee, m.Arguments(n, scope))
	case callee.Kind == ir.Member:
		receiver := m.Eval(callee.A, scope)
		if callee.Flags.Has(ir.Optional) && heap.IsNothing(receiver) {
			return heap.Undefined
		}
		m.failOnNothing(receiver, callee)
		return m.Invoke(receiver, callee.Text, m.Arguments(n, scope))
	case callee.Kind == ir.Name && scope.Language().ImplicitThis:
		return m.callBareName(callee, m.Arguments(n, scope))
	}
	return m.Call(m.Eval(callee, scope), m.Arguments(n, scope))
}

// callBareName calls f(x) in a language where f may be a method of this, or of a library's receiver.
func (m *Machine) callBareName(name *ir.Node, call *Call) heap.Value {
	if method := m.namesakeMethod(call.Scope.Receiver(), name.Text); method != nil && call.Scope.Variable(name.Text) == nil {
		return m.Call(method, call)
	}
	if this, class := call.Scope.Receiver(), call.Scope.EnclosingClass(); m.OnTrial() && heap.IsUnknown(this) && m.Method(class, name.Text) != nil && !m.isStatic(class, name.Text) &&
		m.Method(class, name.Text).Node.Func.Flags.Has(ir.Abstract) {
		return m.Invoke(this, name.Text, call)
	}
	callee := m.Lookup(name, call.Scope)
	if external, ok := callee.(*heap.External); ok && external.Unresolved {
		for s := call.Scope; s != nil; s = s.Parent {
			if s.This != nil && (m.Library.Method(s.This, name.Text) != nil || m.modelledMember(s.This, name.Text, name) != nil) {
				return m.Invoke(s.This, name.Text, call)
			}
		}
		// In an extension or a block that runs with a library's object, it is that object's method.
		if this := call.Scope.Receiver(); m.OnTrial() && heap.IsUnknown(this) && name.Text >= "a" && m.Library.Function(name.Text) == nil {
			return m.Invoke(this, name.Text, call)
		}
	}
	if fn, ok := callee.(*heap.Func); ok && fn.This == nil && fn.Node.Func.Flags.Has(ir.Extension) && call.Scope.Language().ExtendsByThis {
		callee = fn.BoundTo(call.Scope.Receiver())
	}
	return m.Call(callee, call)
}

// Call calls any value.
func (m *Machine) Call(callee heap.Value, call *Call) heap.Value {
	if m.Spent() || m.Exit == heap.Threw {
		return &heap.Unknown{At: call.At}
	}
	switch callee := callee.(type) {
	case *heap.Func:
		return m.Apply(m.overload(callee, call), call)
	case *Native:
		bound := *call
		if callee.this != nil {
			bound.This = callee.this
		}
		m.consume(call)
		return cmp.Or(callee.Run(&bound), heap.Value(heap.Undefined))
	case *heap.Class:
		return m.instantiate(callee, call)
	case *heap.Choice:
		return m.Each(m.Present(callee), func(alt heap.Value) heap.Value { return m.Call(alt, call) })
	case *heap.External:
		return m.callExternal(callee, call)
	case *heap.Object:
		if method := m.Method(callee.Class, ir.CallName); method != nil {
			return m.Call(method.BoundTo(callee), call)
		}
	case heap.Nothing:
		if m.Observer == nil {
			return heap.Undefined
		}
	}
	return m.unseen(callee, "", call)
}

// Apply calls a function from a library, with plain arguments.
func (c *Call) Apply(fn heap.Value, args ...heap.Value) heap.Value {
	return c.M.Call(fn, c.With(args...))
}

func (m *Machine) callExternal(callee *heap.External, call *Call) heap.Value {
	if result := m.Models.Call(callee.Path, call); result != nil {
		m.consume(call)
		return result
	}
	if function := m.Library.Function(callee.Path); function != nil {
		if result := function(call); result != nil {
			return result
		}
	}
	return m.unseen(callee, "", call)
}

// Invoke calls a member: the receiver's own, a model's, the library's, or an extension.
func (m *Machine) Invoke(receiver heap.Value, name string, call *Call) heap.Value {
	if m.Exit == heap.Threw {
		return &heap.Unknown{At: call.At}
	}
	if choice, isChoice := receiver.(*heap.Choice); isChoice && m.OnTrial() {
		receiver = m.Observer.Receiver(choice, call.At)
	}
	if _, isChoice := receiver.(*heap.Choice); isChoice {
		optional := call.At.A != nil && call.At.A.Flags.Has(ir.Optional)
		return m.Each(receiver, func(alt heap.Value) heap.Value {
			if heap.IsNothing(alt) && !optional && !m.Library.TakesNothing(name) {
				return nil
			}
			return m.Chosen(alt, func() heap.Value { return m.Invoke(alt, name, call) })
		})
	}
	bound := *call
	bound.This = receiver
	if method := m.namesakeMethod(receiver, name); method != nil {
		return m.Call(method, &bound)
	}
	if member := m.OwnMember(receiver, name, call.At); member != nil {
		if _, isExternal := receiver.(*heap.External); isExternal {
			bound.This = nil
		}
		if len(call.Args) == 0 && m.Unit.Family.FieldsHaveAccessors && !heap.IsCallable(member) && !heap.IsUnknown(member) {
			if _, isClass := member.(*heap.Class); !isClass {
				return member // a record's accessor
			}
		}
		return m.Call(member, &bound)
	}
	if method := m.Library.Method(receiver, name); method != nil {
		if result := method(&bound); result != nil {
			return result
		}
	} else if !strings.HasPrefix(name, Neutral) {
		m.Library.Unmodelled(&bound)
	}
	if extension := m.Semantics.Extension(receiver, name, call); extension != nil {
		return m.Call(extension, &bound)
	}
	if result := m.Library.Generated(receiver, name, &bound); result != nil {
		return result
	}
	return m.unseen(receiver, name, &bound)
}

// namesakeMethod returns the method that a call means where a field may share its name.
func (m *Machine) namesakeMethod(receiver heap.Value, name string) *heap.Func {
	object, ok := receiver.(*heap.Object)
	if !ok || !m.Unit.Family.MethodsBesideFields {
		return nil
	}
	method := m.Method(object.Class, name)
	if method == nil || method.Node.Func.Flags.Has(ir.Abstract|ir.Getter) {
		return nil
	}
	return method.BoundTo(object)
}

// Native is a function of a library or SDK model.
type Native struct {
	Run  func(*Call) heap.Value
	this heap.Value
}

// IsFunction implements heap.Callable.
func (*Native) IsFunction() {}

// consume notes that a model took a call's functions, such as handlers, so that nothing else starts them.
func (m *Machine) consume(call *Call) {
	for _, arg := range call.Args {
		if fn, ok := arg.(*heap.Func); ok {
			m.Policy.Consumed(fn)
		}
	}
}

// unseen lets the policy answer a call of code that cannot be seen, and has an unknown answer remember the call.
func (m *Machine) unseen(callee heap.Value, method string, call *Call) heap.Value {
	// The policy may call a method that has no body, and so come back here with nothing evaluated in between.
	if m.Depth >= MaxDepth {
		return m.tooDeep(call.At)
	}
	m.Depth++
	result := m.Policy.Unseen(callee, method, call)
	m.Depth--
	if unknown, ok := result.(*heap.Unknown); ok && (unknown.Term == nil || unknown.Term == heap.TermOf(callee) || m.Observer == nil) {
		return unknown.With(heap.Term{Op: heap.CallOp, Of: callee, Name: method, Parts: call.Args, Named: call.Named, At: call.At})
	}
	return result
}
