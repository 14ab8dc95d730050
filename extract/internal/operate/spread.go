package operate

import (
	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
)

// Merge copies the fields of source into target, as a spread does.
func (m *Operations) Merge(target *heap.Object, source heap.Value, at *ir.Node) {
	m.Each(source, func(source heap.Value) heap.Value {
		switch source := source.(type) {
		case *heap.Object:
			for _, slot := range source.Slots() {
				if slot.IsGetter() {
					slot = &heap.Slot{Key: slot.Key, At: slot.At, Held: m.program.Field(source, slot)}
				}
				if !target.Frozen && target.Slot(slot.Key) == nil || !m.program.Intercepts(target, slot.Key, slot.Held, at) {
					m.inherit(target, slot, at)
				}
			}
			if source.Body != target.Body {
				m.addStrays(target, source.Strays, at)
			}
			if source.Open != nil {
				m.open(target, source.Open, source, at)
			}
		case *heap.Module, *heap.List:
			for _, entry := range m.entries(source, at) {
				m.Under(entry.When, func() { m.PutAt(target, entry.key, entry.Value, at) })
			}
		case *heap.Unknown, *heap.External:
			m.open(target, m.UnknownFrom(source, at), nil, at)
			if heap.IsLost(source) {
				m.PutAt(target, source, source, at)
			}
		}
		return heap.Undefined
	})
}

// open lets an unknown value stand for the keys that a record lacks. To an observer it may also replace those that
// the record has, unless they came from beside it.
func (m *Operations) open(target *heap.Object, unknown heap.Value, beside *heap.Object, at *ir.Node) {
	if target.Open = unknown; !m.program.IsObserved() {
		return
	}
	for _, slot := range target.Slots() {
		if beside == nil || beside.Slot(slot.Key) == nil {
			given := m.UnknownFrom(unknown, at).With(heap.Term{Op: heap.MemberOp, Of: unknown, Name: slot.Key})
			m.Put(target, slot.Key, m.GivenOr(given, m.Read(slot), at), at)
		}
	}
}

// inherit copies one slot. Where the original may be absent, the target's own value shows through.
func (m *Operations) inherit(target *heap.Object, slot *heap.Slot, at *ir.Node) {
	value := slot.Held
	if choice, ok := value.(*heap.Choice); ok && target.Slot(slot.Key) != nil && (slot.Literal != value || !m.family.RecordsAreMaps) {
		value = m.MapAlts(choice, func(alt heap.Value) heap.Value {
			if alt == heap.Undefined {
				return m.Read(target.Slot(slot.Key))
			}
			return alt
		})
	}
	// The slot that is overwritten may be where this one came from, and evidence must not run in a circle.
	if overwritten := target.Find(slot.Key); overwritten != nil {
		for origin := slot; origin != nil; origin = origin.From {
			if origin == overwritten {
				m.Write(overwritten, value)
				return
			}
		}
	}
	copied := m.Put(target, slot.Key, value, at)
	copied.From, copied.KeyValue = slot, slot.KeyValue
}

// addStrays copies the entries whose keys are not known. Maps that are merged into each other in a loop would double them without end.
func (m *Operations) addStrays(target *heap.Object, strays []heap.Item, at *ir.Node) {
	if m.Steps += len(strays) / 4; len(target.Strays)+len(strays) > heap.MaxAlts && m.Spent() {
		m.PutAt(target, heap.Lost(at), heap.Lost(at), at)
		return
	}
	target.Strays = append(target.Strays, strays...)
}
