package operate

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
)

// Truth says whether a value passes as a condition.
func (m *Operations) Truth(v heap.Value) heap.Truth {
	switch v := v.(type) {
	case nil, heap.Nothing:
		return heap.No
	case heap.Bool:
		return heap.TruthOf(v.Is)
	case heap.Str:
		return heap.TruthOf(v.Text != "")
	case heap.Num:
		return heap.TruthOf(v < 0 || v > 0)
	case *heap.Unknown, *heap.External:
		return heap.Maybe
	case *heap.Choice:
		first := m.Truth(v.Alts[0].Value)
		if slices.ContainsFunc(v.Alts[1:], func(alt heap.Alt) bool { return m.Truth(alt.Value) != first }) {
			return heap.Maybe
		}
		return first
	case *heap.List:
		if m.family.EmptyIsFalse {
			return m.Occupied(v)
		}
	case *heap.Object:
		if m.family.EmptyIsFalse && v.IsMap {
			return m.hasEntry(v)
		}
	}
	return heap.Yes
}

// hasEntry does not read the map's values as a program would, since one may be the map itself.
func (m *Operations) hasEntry(table *heap.Object) heap.Truth {
	entries := &heap.List{Items: slices.Clone(table.Strays)}
	for _, slot := range table.Slots() {
		if item, is := m.ItemOf(m.Force(slot.Held)); is {
			entries.Items = append(entries.Items, item)
		}
	}
	if len(entries.Items) == 0 && table.Open != nil {
		return heap.Maybe
	}
	return m.Occupied(entries)
}

// Occupied says whether a list has an element.
func (m *Operations) Occupied(list *heap.List) heap.Truth {
	if len(list.Items) == 0 {
		return heap.No
	}
	if slices.ContainsFunc(list.Items, func(item heap.Item) bool { return m.When.Implies(item.When) }) {
		return heap.Yes
	}
	return heap.Maybe
}

// Equal compares two values that are not choices.
func (m *Operations) Equal(a, b heap.Value) heap.Truth {
	if first, ok := a.(*heap.External); ok && heap.Same(first, b) {
		return heap.Yes
	}
	if heap.IsUnknown(a) || heap.IsUnknown(b) {
		return heap.Maybe
	}
	if heap.IsNothing(a) {
		a, b = b, a
	}
	first, firstIsScalar := heap.Spell(a)
	second, secondIsScalar := heap.Spell(b)
	switch list, isList := a.(*heap.List); {
	case firstIsScalar && secondIsScalar:
		_, firstIsText := heap.AsStr(a)
		_, secondIsText := heap.AsStr(b)
		return heap.TruthOf(first == second && (firstIsText == secondIsText || !m.family.Scripted))
	case isList && heap.IsNothing(b) && m.family.Structs:
		return m.Occupied(list).Not()
	case firstIsScalar && b == heap.Undefined && m.family.Structs:
		// An unset field of a library's struct equals its zero value, and nil.
		return m.Truth(a).Not()
	case heap.IsNothing(a) || heap.IsNothing(b):
		return heap.TruthOf(heap.IsNothing(a) && heap.IsNothing(b))
	case heap.Same(a, b):
		return heap.Yes
	case isList:
		return heap.Maybe
	}
	return heap.No
}

// contains tests for an element of a list, a key of a map, or a part of a string.
func (m *Operations) contains(collection, wanted heap.Value, at *ir.Node) heap.Truth {
	switch collection := collection.(type) {
	case heap.Nothing:
		return heap.No
	case heap.Str:
		if part, ok := heap.AsStr(wanted); ok {
			return heap.TruthOf(strings.Contains(collection.Text, part.Text))
		}
	case *heap.List:
		answer := heap.No
		m.Steps += len(collection.Items) / 16
		for _, item := range collection.Items {
			for _, alt := range heap.Alts(item.Value) {
				if equal := m.Equal(alt.Value, wanted); equal == heap.Yes && alt.Value == item.Value && m.When.Implies(item.When) {
					return heap.Yes
				} else if equal != heap.No {
					answer = heap.Maybe
				}
			}
		}
		return answer
	case *heap.Object, *heap.Class, *heap.Func, *heap.Module:
		if key, known := heap.KeyOf(wanted); known {
			if object, ok := collection.(*heap.Object); ok && m.family.Scripted && object.Slot(key) != nil && len(heap.Alts(object.Slot(key).Held)) == 1 {
				if _, pending := object.Slot(key).Held.(*heap.Lazy); !pending {
					return heap.Yes
				}
			}
			return m.Truth(m.MapAlts(m.entryAt(collection, wanted, at), func(found heap.Value) heap.Value {
				if heap.IsUnknown(found) {
					return found
				}
				return heap.Bool{Is: found != heap.Undefined}
			}))
		}
	}
	return heap.Maybe
}

// Not negates a value that is not a choice.
func (m *Operations) Not(v heap.Value, at *ir.Node) heap.Value {
	return m.Derived(answer(m.Truth(v).Not(), v, nil, at), v)
}
