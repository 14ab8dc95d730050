package interp

import (
	"cmp"
	"strconv"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/reason"
)

// Eval evaluates an expression in a scope. A nil node is undefined.
func (m *Machine) Eval(n *ir.Node, scope *heap.Scope) heap.Value {
	if n == nil {
		return heap.Undefined
	}
	if m.Steps++; m.Spent() || m.Exit == heap.Threw {
		return &heap.Unknown{At: n}
	}
	if m.Latest = n; m.Depth >= MaxDepth {
		return m.tooDeep(n)
	}
	m.Depth++
	value := m.dispatch(n, scope)
	m.Depth--
	if value == nil {
		return heap.Undefined
	}
	return value
}

func (m *Machine) tooDeep(at *ir.Node) heap.Value {
	m.Hinder(reason.TooDeep, "evaluation nests too deeply here", at)
	m.Steps = m.Limit + 1
	return &heap.Unknown{At: at}
}

func (m *Machine) dispatch(n *ir.Node, scope *heap.Scope) heap.Value {
	switch n.Kind {
	case ir.String:
		return heap.Str{Text: n.Text, At: n}
	case ir.Number:
		if number, err := strconv.ParseFloat(n.Text, 64); err == nil {
			return heap.Num(number)
		}
		if whole, err := strconv.ParseInt(n.Text, 0, 64); err == nil {
			return heap.Num(whole)
		}
	case ir.Bool:
		return heap.Bool{Is: n.Text == "true", At: n}
	case ir.Null:
		return heap.Null
	case ir.Undefined:
		return heap.Undefined
	case ir.Regex:
		return &heap.Pattern{Source: n.Text, Global: n.Flags.Has(ir.Global)}
	case ir.Template:
		var text heap.Value = heap.Str{At: n}
		for _, part := range n.List {
			text = m.Interpolate(text, m.Eval(part, scope), n)
		}
		return text
	case ir.Name:
		return m.Lookup(n, scope)
	case ir.This, ir.Super:
		if this := scope.Receiver(); this != nil {
			return this
		}
	case ir.Member:
		return m.evalMember(n, scope)
	case ir.Index:
		receiver, key := m.Eval(n.A, scope), m.Eval(n.B, scope)
		if value := m.Library.Operate("[]", receiver, key, n); value != nil {
			return value
		}
		return m.Index(receiver, key, n)
	case ir.Slice:
		return m.Builtin(m.Eval(n.A, scope), "slice", m.sliceBounds(n, scope))
	case ir.Call:
		return m.evalCall(n, scope)
	case ir.New:
		return m.evalNew(n, scope, Typed{})
	case ir.Record:
		return m.evalRecord(n, scope)
	case ir.Array:
		return m.evalArray(n, scope)
	case ir.Composite:
		return m.Semantics.Composite(n, scope, Typed{})
	case ir.TypeRef:
		if n.A != nil {
			return m.Eval(n.A, typeScope(n.A, scope))
		}
	case ir.Unary:
		return m.unary(n, scope)
	case ir.Binary:
		return m.Binary(n.Text, m.Eval(n.A, scope), m.Eval(n.B, scope), n)
	case ir.Logical:
		return m.logical(n, scope)
	case ir.Function:
		return m.Decorated(m.NewFunc(n, scope), n.Func.Decorators, scope)
	case ir.ClassDef:
		return m.defineClass(n, scope)
	case ir.Import:
		return m.Semantics.Import(n, scope)
	default:
		return m.execute(n, scope)
	}
	return &heap.Unknown{At: n}
}

func (m *Machine) sliceBounds(n *ir.Node, scope *heap.Scope) *Call {
	call := m.NewCall(n, scope, m.Eval(n.B, scope), m.Eval(n.C, scope))
	for _, step := range n.List {
		call.Args = append(call.Args, m.Eval(step, scope))
	}
	return call
}

// Interpolate adds a value to a text, spelled as the language's templates do.
func (m *Machine) Interpolate(text, value heap.Value, at *ir.Node) heap.Value {
	if _, isText := value.(heap.Str); !isText {
		value = m.Spellable(value)
		value = cmp.Or(m.Library.Operate(ir.Interpolate, value, nil, at), value)
	}
	return m.Concatenate(text, value, at)
}
