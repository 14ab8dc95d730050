package eval

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
)

// Truth is whether something holds.
type Truth uint8

// The answers.
const (
	Maybe Truth = iota
	Yes
	No
)

func truthOf(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

func (t Truth) not() Truth { return [...]Truth{Maybe, No, Yes}[t] }

func (t Truth) value(at *ir.Node) Value {
	if t == Maybe {
		return &Unknown{At: at}
	}
	return Bool{Is: t == Yes, At: at}
}

// Truth says whether a value passes as a condition.
func (m *Machine) Truth(v Value) Truth {
	switch v := v.(type) {
	case nil, Nothing:
		return No
	case Bool:
		return truthOf(v.Is)
	case Str:
		return truthOf(v.Text != "")
	case Num:
		return truthOf(v != 0)
	case *Unknown, *External:
		return Maybe
	case *Choice:
		first := m.Truth(v.Alts[0].Value)
		if slices.ContainsFunc(v.Alts[1:], func(alt Alt) bool { return m.Truth(alt.Value) != first }) {
			return Maybe
		}
		return first
	case *List:
		if m.Unit.Family == ir.Python {
			return m.occupied(v)
		}
	case *Object:
		if m.Unit.Family == ir.Python && v.isMap {
			return m.occupied(m.view(v, nil, keysView))
		}
	}
	return Yes
}

func (m *Machine) occupied(list *List) Truth {
	if len(list.Items) == 0 {
		return No
	}
	if slices.ContainsFunc(list.Items, func(item Item) bool { return m.When.Implies(item.When) }) {
		return Yes
	}
	return Maybe
}

func (m *Machine) equal(a, b Value) Truth {
	if first, ok := a.(*External); ok && same(first, b) {
		return Yes
	}
	if IsUnknown(a) || IsUnknown(b) {
		return Maybe
	}
	if IsNothing(a) {
		a, b = b, a
	}
	first, firstIsScalar := spell(a)
	second, secondIsScalar := spell(b)
	switch list, isList := a.(*List); {
	case firstIsScalar && secondIsScalar:
		return truthOf(first == second)
	case isList && IsNothing(b) && m.Unit.Family == ir.Go:
		return m.occupied(list).not()
	case firstIsScalar && b == Undefined && m.Unit.Family == ir.Go:
		// An unset field of a library's struct equals its zero value, and nil.
		return m.Truth(a).not()
	case IsNothing(a) || IsNothing(b):
		return truthOf(IsNothing(a) && IsNothing(b))
	case same(a, b):
		return Yes
	case isList:
		return Maybe
	}
	return No
}

func (m *Machine) binary(operator string, left, right Value, at *ir.Node) Value {
	if len(Alts(left))*len(Alts(right)) > maxAlts {
		return &Unknown{At: at}
	}
	return m.mapAlts(left, func(left Value) Value {
		return m.mapAlts(right, func(right Value) Value { return m.operate(operator, left, right, at) })
	})
}

func (m *Machine) operate(operator string, left, right Value, at *ir.Node) Value {
	switch operator {
	case "==":
		return m.equal(left, right).value(at)
	case "!=":
		return m.equal(left, right).not().value(at)
	case "in":
		return m.contains(right, left, at).value(at)
	case "has":
		return m.contains(left, right, at).value(at)
	case "is":
		return m.isInstance(left, right).value(at)
	}
	switch left := left.(type) {
	case Num:
		if right, ok := right.(Num); ok {
			return arithmetic(operator, left, right, at)
		}
	case *List:
		return m.combineLists(operator, left, right, at)
	case *Object:
		if left.constant == nil && (operator == "|" || strings.HasPrefix(operator, "+")) {
			merged := m.Clone(left)
			m.Merge(merged, right, at)
			return merged
		}
	}
	switch {
	case strings.HasPrefix(operator, "+"):
		if _, isList := right.(*List); isList {
			return m.combineLists("+", &List{Items: m.Items(left, at)}, right, at)
		}
		return m.Concatenate(left, right, at)
	case operator == "/":
		return m.mapText(m.Concatenate(m.Concatenate(left, Str{Text: "/"}, at), right, at), at, path.Clean)
	case operator == "%":
		if tuple, ok := right.(*List); ok {
			return m.format(m.newCall(at, nil, append([]Value{left}, values(tuple.Items)...)...))
		}
		return m.format(m.newCall(at, nil, left, right))
	}
	return m.unknownFrom(left, at)
}

func arithmetic(operator string, a, b Num, at *ir.Node) Value {
	switch operator {
	case "+", "+=":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "|":
		return Num(int64(a) | int64(b))
	case "&":
		return Num(int64(a) & int64(b))
	case "<<":
		return Num(int64(a) << (uint64(b) & 63))
	case "<", "<=", ">", ">=":
		order := cmp.Compare(a, b)
		return Bool{Is: order == 0 && len(operator) == 2 || order != 0 && (order < 0) == (operator[0] == '<'), At: at}
	}
	return &Unknown{At: at}
}

func (m *Machine) combineLists(operator string, left *List, right Value, at *ir.Node) Value {
	if _, isList := m.Present(right).(*List); !isList && !IsUnknown(right) && m.Unit.Family == ir.Java {
		right = m.NewList(right)
	}
	switch operator {
	case "+=":
		m.extend(left, right, at)
		return left
	case "+", "|":
		joined := m.newList(left.flags)
		m.extend(joined, left, at)
		m.extend(joined, right, at)
		return joined
	case "-", "&":
		return m.filter(left, at, func(element Value) Value {
			return m.binary("==", m.binary("in", element, right, at), Bool{Is: operator == "&"}, at)
		})
	}
	return &Unknown{At: at}
}

// contains tests for an element of a list, a key of a map, or a part of a string.
func (m *Machine) contains(collection, wanted Value, at *ir.Node) Truth {
	switch collection := collection.(type) {
	case Nothing:
		return No
	case Str:
		if part, ok := AsStr(wanted); ok {
			return truthOf(strings.Contains(collection.Text, part.Text))
		}
	case *List:
		answer := No
		m.steps += len(collection.Items) / 16
		for _, item := range collection.Items {
			for _, alt := range Alts(item.Value) {
				if equal := m.equal(alt.Value, wanted); equal == Yes && alt.Value == item.Value && m.When.Implies(item.When) {
					return Yes
				} else if equal != No {
					answer = Maybe
				}
			}
		}
		return answer
	case *Object, *Class, *Func, *Module:
		if _, known := keyOf(wanted); known {
			return m.Truth(m.mapAlts(m.entryAt(collection, wanted, at), func(found Value) Value {
				if IsUnknown(found) {
					return found
				}
				return Bool{Is: found != Undefined}
			}))
		}
	}
	return Maybe
}

func (m *Machine) unary(n *ir.Node, scope *Scope) Value {
	switch n.Text {
	case "delete":
		// Removing a tool under a flag must not hide it, so removal by key only makes an entry doubtful.
		if n.A != nil && n.A.Kind == ir.Member {
			m.bind(n.A, Undefined, scope, assigning)
		} else {
			m.Under(m.doubt(n), func() { m.bind(n.A, Undefined, scope, assigning) })
		}
		return Undefined
	case "new":
		if value := m.Eval(n.A, scope); n.A.Text == "true" || n.A.Text == "false" {
			return Bool{Is: n.A.Text == "true", At: n}
		} else if !isClass(value) && !isSymbol(value) {
			return m.pointerTo(m.CopyOf(value))
		}
		return m.pointerTo(m.zero(typed{n.A, scope}))
	}
	return m.mapAlts(m.Eval(n.A, scope), func(operand Value) Value {
		switch object, isObject := operand.(*Object); n.Text {
		case "!":
			return m.Truth(operand).not().value(n)
		case "-":
			return m.operate("-", Num(0), operand, n)
		case "&":
			return m.pointerTo(operand)
		case "*":
			if isObject && scope.language() == ir.Go {
				return &Object{object.table, true}
			}
			return operand
		case "typeof":
			return typeName(operand, n)
		}
		return m.unknownFrom(operand, n)
	})
}

func (m *Machine) pointerTo(v Value) Value {
	if object, ok := v.(*Object); ok {
		return &Object{table: object.table}
	}
	return v
}

func typeName(v Value, at *ir.Node) Value {
	name := "object"
	switch v.(type) {
	case *Unknown, *External:
		return &Unknown{At: at}
	case Str:
		name = "string"
	case Num:
		name = "number"
	case Bool:
		name = "boolean"
	case *Func, *Native, *Class:
		name = "function"
	case Nothing:
		if v == Undefined {
			name = "undefined"
		}
	}
	return Str{Text: name, At: at}
}

// logical evaluates &&, || and ??. The right side runs once, if any alternative of the left leads to it.
func (m *Machine) logical(n *ir.Node, scope *Scope) Value {
	left := m.Eval(n.A, scope)
	decides := func(v Value) Truth {
		switch n.Text {
		case "??":
			return m.equal(v, Null).not()
		case "&&":
			return m.Truth(v).not()
		}
		return m.Truth(v)
	}
	verdict := m.mapAlts(left, func(alt Value) Value { return decides(alt).value(n) })
	switch m.Truth(verdict) {
	case Yes:
		return left
	case No:
		return m.Eval(n.B, scope)
	}
	kept := func() Value {
		return m.mapAlts(left, func(alt Value) Value {
			switch decided := decides(alt); {
			case decided == No:
				return nil
			case decided == Maybe && n.Text == "&&":
				return Bool{At: n}
			}
			return alt
		})
	}
	right := func() Value { return m.Eval(n.B, scope) }
	expected := m.Truth(ByDefault(verdict))
	if n.Text == "&&" {
		return m.fork(n.A, expected.not(), right, kept)
	}
	// "option ?? fallback" is how a default is written.
	if _, unknown := left.(*Unknown); unknown && n.B != nil && (n.Text == "??" || n.B.Kind == ir.String) {
		expected = No
	}
	return m.fork(n.A, expected, kept, right)
}
