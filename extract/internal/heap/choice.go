package heap

import (
	"slices"

	"mcpcensus/extract/internal/ir"
)

// MaxAlts bounds a Choice. It is large because a lookup with an unknown key gives every entry of a table.
const MaxAlts = 1024

// Choice is one of several values. No alternative is itself a Choice.
type Choice struct{ Alts []Alt }

// Alt is one alternative.
type Alt struct {
	Value Value
	When  *Condition
	// Off marks an alternative that does not arise in the default mode.
	Off bool
}

// Alts returns the alternatives of any value.
func Alts(v Value) []Alt {
	if choice, ok := v.(*Choice); ok {
		return choice.Alts
	}
	return []Alt{{Value: v}}
}

// ByDefault returns what v is when no flag or variable is set, or v itself if that is not one value.
func ByDefault(v Value) Value {
	var found Value
	for _, alt := range Alts(v) {
		if !alt.Off {
			if found != nil {
				return v
			}
			found = alt.Value
		}
	}
	return found
}

// Configurable returns a value that is standard unless the user sets it.
func (h *Heap) Configurable(standard Value, at *ir.Node) Value {
	return h.Choose([]Alt{{Value: standard}, {Value: &Unknown{At: at}, When: h.Doubt(at), Off: true}})
}

// Choose makes the simplest value that covers the alternatives. A nil Value among them never arises.
func (h *Heap) Choose(given []Alt) Value {
	if len(given) == 1 && isSingle(given[0].Value) {
		return given[0].Value
	}
	var lists []Alt
	others := distinctAlts{alts: make([]Alt, 0, len(given))}
	for _, outer := range given {
		if outer.Value == nil {
			continue
		}
		for _, alt := range Alts(h.Force(outer.Value)) {
			if alt.Off = alt.Off || outer.Off; alt.When == nil {
				alt.When = outer.When
			}
			if _, isList := alt.Value.(*List); isList {
				lists = h.addAlt(lists, alt)
			} else {
				others.add(h, alt)
			}
			if h.Steps += len(others.alts) / 16; len(others.alts) > MaxAlts {
				return Lost(nil)
			}
		}
	}
	alts := others.alts
	// A counter that several paths advance would otherwise keep every value that it has had.
	if len(alts) > 8 && !slices.ContainsFunc(alts, func(alt Alt) bool { _, is := alt.Value.(Num); return !is && !IsUnknown(alt.Value) }) {
		alts = []Alt{{Value: Lost(nil)}}
	}
	if len(lists) > 0 {
		alts = append(alts, h.mergeLists(lists))
	}
	switch {
	case len(alts) == 0:
		return Undefined
	case len(alts) == 1:
		return alts[0].Value
	case len(alts) > MaxAlts:
		return Lost(nil)
	case !slices.ContainsFunc(alts, func(alt Alt) bool { return !alt.Off }):
		for i := range alts {
			alts[i].Off = false
		}
	}
	return &Choice{alts}
}

func isSingle(v Value) bool {
	switch v.(type) {
	case nil, *Choice, *Lazy:
		return false
	}
	return true
}

func (h *Heap) addAlt(alts []Alt, alt Alt) []Alt {
	for i := range alts {
		if h.alike(alts[i].Value, alt.Value) {
			if alts[i].Off && !alt.Off {
				alts[i], alt = alt, alts[i]
			}
			alts[i].Value = either(alts[i].Value, alt.Value)
			return alts
		}
	}
	return append(alts, alt)
}

// mergeLists makes one list of several, so that a list filtered in n optional steps does not become 2ⁿ lists.
func (h *Heap) mergeLists(lists []Alt) Alt {
	first := lists[0].Value.(*List)
	if len(lists) == 1 {
		return lists[0]
	}
	merged := Alt{When: lists[0].When, Off: !slices.ContainsFunc(lists, func(alt Alt) bool { return !alt.Off })}
	if !slices.ContainsFunc(lists, func(alt Alt) bool {
		list := alt.Value.(*List)
		return !list.Flags.Has(ir.Tuple) || len(list.Items) != len(first.Items)
	}) {
		merged.Value = h.mergeTuples(lists)
		return merged
	}
	merged.Value = h.unite(lists)
	return merged
}

func (h *Heap) mergeTuples(tuples []Alt) *List {
	merged := h.EmptyList(ir.Tuple)
	for i := range tuples[0].Value.(*List).Items {
		column := slices.Clone(tuples)
		for j := range column {
			column[j].Value = column[j].Value.(*List).Items[i].Value
		}
		merged.Items = append(merged.Items, Item{Value: h.Choose(column)})
	}
	return merged
}

// MapAlts applies a function without side effects to each alternative. Returning nil drops one.
func (h *Heap) MapAlts(v Value, apply func(Value) Value) Value {
	choice, ok := v.(*Choice)
	if !ok {
		if result := apply(v); result != nil {
			return result
		}
		return Undefined
	}
	alts := slices.Clone(choice.Alts)
	for i := range alts {
		alts[i].Value = apply(alts[i].Value)
	}
	h.Steps += len(alts)
	return h.Choose(alts)
}

// Each runs a function on each alternative, under that alternative's condition. Returning nil drops one.
func (h *Heap) Each(v Value, run func(Value) Value) Value {
	choice, ok := v.(*Choice)
	if !ok {
		return h.MapAlts(v, run)
	}
	alts := slices.Clone(choice.Alts)
	for i, alt := range alts {
		when := Condition{Parent: h.When}
		if alt.When != nil {
			when = *alt.When
		}
		if when.offs = 0; alt.Off {
			when.offs = 1
		}
		h.Under(&when, func() { alts[i].Value = run(alt.Value) })
	}
	return h.Choose(alts)
}

// Present drops the missing alternatives of a value that is about to be used.
func (h *Heap) Present(v Value) Value {
	if choice, ok := v.(*Choice); !ok || !slices.ContainsFunc(choice.Alts, func(alt Alt) bool { return IsNothing(alt.Value) }) {
		return v
	}
	return h.MapAlts(v, func(alt Value) Value {
		if IsNothing(alt) {
			return nil
		}
		return alt
	})
}

// Chosen runs code on one alternative of a choice. Whoever holds the choice sees that object only if it was
// chosen, so writes to its own fields are certain.
func (h *Heap) Chosen(alt Value, run func() Value) Value {
	object, ok := alt.(*Object)
	if !ok || object.IsMap || h.Predates(object.Born) {
		return run()
	}
	setBorn := func(born int) {
		object.Born = born
		for _, slot := range object.Order {
			slot.Born = born
		}
	}
	defer setBorn(object.Born)
	setBorn(max(object.Born, h.Epoch))
	return run()
}

func (h *Heap) alike(a, b Value) bool {
	if Same(a, b) {
		return true
	}
	first, isObject := a.(*Object)
	second, alsoObject := b.(*Object)
	if !isObject || !alsoObject || h.trial != nil {
		return false
	}
	label, labelled := h.Likeness.Label(first)
	if !labelled {
		return false
	}
	other, alsoLabelled := h.Likeness.Label(second)
	return alsoLabelled && label == other && h.Likeness.Twins(first, second)
}

// WithoutGaps is Present for an element written as "flag && record", which is false where it is missing.
func (h *Heap) WithoutGaps(v Value) Value {
	if _, isChoice := v.(*Choice); !isChoice || !IsReference(v) {
		return h.Present(v)
	}
	return h.MapAlts(v, func(alt Value) Value {
		if gap, ok := alt.(Bool); ok && !gap.Is || IsNothing(alt) {
			return nil
		}
		return alt
	})
}

// GivenOr returns a value that is standard unless something unknown is given in its place.
func (h *Heap) GivenOr(given, standard Value, at *ir.Node) Value {
	unknown := (&Unknown{At: at}).With(Term{Op: EitherOp, Parts: []Value{given}})
	return h.Choose([]Alt{{Value: standard}, {Value: unknown, When: h.Doubt(at), Off: true}})
}
