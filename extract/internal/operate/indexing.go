package operate

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
)

// Length is a choice of counts if some elements are conditional.
func (m *Operations) Length(v heap.Value, at *ir.Node) heap.Value {
	return m.MapAlts(v, func(v heap.Value) heap.Value {
		if text, ok := heap.AsStr(v); ok {
			m.Steps += len(text.Text) / 256
			return heap.Num(utf8.RuneCountInString(text.Text))
		}
		if heap.IsUnknown(v) {
			return m.UnknownFrom(v, at)
		}
		items := m.Items(v, at)
		var tally heap.Tally
		for _, item := range items {
			// An element of a set that is not one known value may equal another.
			if list, ok := v.(*heap.List); ok && list.Flags.Has(ir.Set) && len(items) > 1 && (heap.IsUnknown(item.Value) || len(heap.Alts(item.Value)) > 1) {
				item.When = m.Doubt(at)
			}
			tally.Count(&m.Heap, item)
		}
		count := tally.Value(&m.Heap, at)
		if _, isChoice := count.(*heap.Choice); isChoice && !m.family.Scripted {
			// These languages loop by position, which must then reach every element.
			return &heap.Choice{Alts: []heap.Alt{{Value: heap.Num(len(items))}, {Value: &heap.Unknown{At: at}}}}
		}
		return count
	})
}

// Index looks a key or a position up.
func (m *Operations) Index(receiver, key heap.Value, at *ir.Node) heap.Value {
	if len(heap.Alts(receiver))*len(heap.Alts(key)) > 4*heap.MaxAlts {
		return &heap.Unknown{At: at}
	}
	return m.MapAlts(m.Present(receiver), func(receiver heap.Value) heap.Value {
		return m.MapAlts(key, func(key heap.Value) heap.Value {
			if object, ok := receiver.(*heap.Object); ok && object.Factory != nil && m.contains(object, key, at) == heap.No {
				m.PutAt(object, key, m.program.CallBare(object.Factory, at), at)
			}
			return m.entryAt(receiver, key, at)
		})
	})
}

func (m *Operations) entryAt(receiver, key heap.Value, at *ir.Node) heap.Value {
	position, isNumber := key.(heap.Num)
	text, isKnown := heap.KeyOf(key)
	switch receiver := receiver.(type) {
	case heap.Nothing:
		return heap.Undefined
	case *heap.External:
		if value := m.program.Symbol(receiver, "", at); value != nil {
			return value
		}
		return receiver // a generic type with its arguments
	case *heap.Unknown:
		return receiver.With(heap.Term{Op: heap.MemberOp, Of: receiver, Name: text, Parts: []heap.Value{key}})
	case *heap.List:
		if m.Spent() && (!isNumber || !m.IsSure(receiver)) {
			return heap.Lost(at)
		}
		if !isNumber {
			return m.AnyOf(receiver.Items, at)
		}
		if m.family.Scripted && !m.IsSure(receiver) {
			return m.ElementAt(receiver, int(position), at)
		}
		if position != heap.Num(int(position)) {
			return heap.Undefined
		}
		if position < 0 {
			position += heap.Num(len(receiver.Items))
		}
		if position >= 0 && position < heap.Num(len(receiver.Items)) {
			return receiver.Items[int(position)].Value
		}
		if count := len(receiver.Items); count > 0 && !m.family.Scripted && heap.IsUnknown(receiver.Items[count-1].Value) {
			return receiver.Items[count-1].Value
		}
		return heap.Undefined
	case heap.Str:
		m.Steps += len(receiver.Text) / 64
		letters := []rune(receiver.Text)
		if position < 0 {
			position += heap.Num(len(letters))
		}
		switch {
		case !isNumber:
			return m.UnknownFrom(key, at)
		case position >= 0 && position < heap.Num(len(letters)) && position == heap.Num(int(position)):
			return heap.Str{Text: string(letters[int(position)]), At: at}
		}
		return heap.Undefined
	case *heap.Object:
		if slot := receiver.Slot(text); isKnown && slot != nil {
			return m.program.Field(receiver, slot)
		}
		if isKnown && receiver.IsMap {
			return cmp.Or(receiver.Open, heap.Value(heap.Undefined))
		}
	case *heap.Func, *heap.Class:
		if _, isText := key.(heap.Str); !isText && !m.family.RecordsAreMaps {
			return receiver // generic, with its arguments
		}
	}
	switch {
	case isKnown:
		return m.program.Member(receiver, text, at)
	case heap.IsNothing(key):
		return heap.Undefined
	case m.Spent():
		return heap.Lost(at)
	}
	values := m.View(receiver, at, ValuesView).Items
	m.Steps += len(values)
	return m.AnyOf(values, at)
}

// SetIndex writes the entry at a key or a position.
func (m *Operations) SetIndex(receiver, key, value heap.Value, at *ir.Node) {
	m.Each(m.Present(receiver), func(receiver heap.Value) heap.Value {
		switch receiver := receiver.(type) {
		case *heap.Object:
			if name, known := heap.KeyOf(key); !known || receiver.IsMap || !m.program.Intercepts(receiver, name, value, at) {
				m.PutAt(receiver, key, value, at)
			}
		case *heap.List:
			m.setElement(receiver, key, value, at)
		default:
			if name, ok := heap.KeyOf(key); ok || m.OnTrial() && heap.IsUnknown(receiver) {
				m.program.SetMember(receiver, name, value, at)
			}
		}
		return nil
	})
}

func (m *Operations) setElement(list *heap.List, key, value heap.Value, at *ir.Node) {
	position, known := key.(heap.Num)
	if position < 0 {
		position += heap.Num(len(list.Items))
	}
	switch {
	case m.family.Scripted && (!known || !m.IsSure(list)):
		m.Blur(list, at, heap.Item{Value: value})
	case known && position >= 0 && position < heap.Num(len(list.Items)):
		items := slices.Clone(list.Items)
		items[int(position)].Value = value
		m.Rewrite(list, items)
	default:
		m.Push(list, value)
	}
}
