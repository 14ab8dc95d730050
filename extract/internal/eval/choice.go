package eval

import (
	"cmp"
	"slices"

	"mcpcensus/extract/internal/ir"
)

// maxAlts bounds a Choice. It is large because a lookup with an unknown key gives every entry of a tool table.
const maxAlts = 1024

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

// configurable returns a value that is standard unless the user sets it.
func (m *Machine) configurable(standard Value, at *ir.Node) Value {
	return m.choose([]Alt{{Value: standard}, {Value: &Unknown{At: at}, When: m.doubt(at), Off: true}})
}

// choose makes the simplest value that covers the alternatives. A nil Value among them never arises.
func (m *Machine) choose(given []Alt) Value {
	var lists []Alt
	others := distinctAlts{alts: make([]Alt, 0, len(given))}
	for _, outer := range given {
		if outer.Value == nil {
			continue
		}
		for _, alt := range Alts(m.force(outer.Value)) {
			if alt.Off = alt.Off || outer.Off; alt.When == nil {
				alt.When = outer.When
			}
			if _, isList := alt.Value.(*List); isList {
				lists = addAlt(lists, alt)
			} else {
				others.add(alt)
			}
			m.steps += len(others.alts) / 16
		}
	}
	alts := others.alts
	// A counter that several paths advance would otherwise keep every value that it has had.
	if len(alts) > 8 && !slices.ContainsFunc(alts, func(alt Alt) bool { _, is := alt.Value.(Num); return !is && !IsUnknown(alt.Value) }) {
		alts = []Alt{{Value: &Unknown{}}}
	}
	if len(lists) > 0 {
		alts = append(alts, m.mergeLists(lists))
	}
	switch {
	case len(alts) == 0:
		return Undefined
	case len(alts) == 1:
		return alts[0].Value
	case len(alts) > maxAlts:
		return &Unknown{}
	case !slices.ContainsFunc(alts, func(alt Alt) bool { return !alt.Off }):
		for i := range alts {
			alts[i].Off = false
		}
	}
	return &Choice{alts}
}

func addAlt(alts []Alt, alt Alt) []Alt {
	for i := range alts {
		if same(alts[i].Value, alt.Value) || twins(alts[i].Value, alt.Value) {
			if alts[i].Off && !alt.Off {
				alts[i] = alt
			}
			return alts
		}
	}
	return append(alts, alt)
}

// mergeLists makes one list of several, so that a list filtered in n optional steps does not become 2ⁿ lists.
func (m *Machine) mergeLists(lists []Alt) Alt {
	first := lists[0].Value.(*List)
	if len(lists) == 1 {
		return lists[0]
	}
	merged := Alt{When: lists[0].When, Off: !slices.ContainsFunc(lists, func(alt Alt) bool { return !alt.Off })}
	if !slices.ContainsFunc(lists, func(alt Alt) bool {
		list := alt.Value.(*List)
		return !list.flags.Has(ir.Tuple) || len(list.Items) != len(first.Items)
	}) {
		merged.Value = m.mergeTuples(lists)
		return merged
	}
	union := m.newList(first.flags &^ ir.Tuple)
	var sure []int
	places := map[any][]int{}
	for _, alt := range lists {
		for _, item := range alt.Value.(*List).Items {
			m.steps++
			bucket := bucketOf(item.Value)
			at := slices.IndexFunc(places[bucket], func(at int) bool {
				return same(union.Items[at].Value, item.Value) || twins(union.Items[at].Value, item.Value)
			})
			if at < 0 {
				at, places[bucket] = len(places[bucket]), append(places[bucket], len(union.Items))
				union.Items, sure = append(union.Items, Item{item.Value, cmp.Or(item.When, alt.When, m.doubt(nil))}), append(sure, 0)
			}
			if item.When == nil {
				sure[places[bucket][at]]++
			}
		}
	}
	for i := range sure {
		if sure[i] >= len(lists) {
			union.Items[i].When = nil
		}
	}
	merged.Value = union
	return merged
}

// twins reports whether two records are copies of one tool that differ in nothing that is predicted.
// Each optional step that copies a list of tools would otherwise double it.
func twins(a, b Value) bool {
	first, isObject := a.(*Object)
	second, alsoObject := b.(*Object)
	if !isObject || !alsoObject {
		return false
	}
	name, isTool := toolName(first)
	if other, alsoTool := toolName(second); !isTool || !alsoTool || name != other {
		return false
	}
	mine, theirs := first.find("annotations"), second.find("annotations")
	if mine == nil || theirs == nil {
		return mine == theirs
	}
	hints, isRecord := mine.value.(*Object)
	others, alsoRecord := theirs.value.(*Object)
	return same(mine.value, theirs.value) || isRecord && alsoRecord && slices.EqualFunc(hints.list, others.list, func(a, b *Slot) bool {
		return a.Key == b.Key && same(a.value, b.value)
	})
}

func toolName(object *Object) (string, bool) {
	if slot := object.find("name"); slot != nil && object.Class == nil && object.find("inputSchema") != nil {
		name, ok := slot.value.(Str)
		return name.Text, ok
	}
	return "", false
}

// bucketOf returns a key that is equal for values that are the same.
func bucketOf(v Value) any {
	switch v := v.(type) {
	case Str:
		return v.Text
	case *Object:
		if name, isTool := toolName(v); isTool {
			return name
		} else if v.byValue {
			return v.At
		}
		return v.table
	case *Func:
		return v.closure
	}
	return nil
}

func (m *Machine) mergeTuples(tuples []Alt) *List {
	merged := m.newList(ir.Tuple)
	for i := range tuples[0].Value.(*List).Items {
		column := slices.Clone(tuples)
		for j := range column {
			column[j].Value = column[j].Value.(*List).Items[i].Value
		}
		merged.Items = append(merged.Items, Item{Value: m.choose(column)})
	}
	return merged
}

// mapAlts applies a function without side effects to each alternative. Returning nil drops one.
func (m *Machine) mapAlts(v Value, apply func(Value) Value) Value {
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
	m.steps += len(alts)
	return m.choose(alts)
}

// Each runs a function on each alternative, under that alternative's condition. Returning nil drops one.
func (m *Machine) Each(v Value, run func(Value) Value) Value {
	choice, ok := v.(*Choice)
	if !ok {
		return m.mapAlts(v, run)
	}
	alts := slices.Clone(choice.Alts)
	for i, alt := range alts {
		when := *cmp.Or(alt.When, m.doubt(nil))
		if when.offs = 0; alt.Off {
			when.offs = 1
		}
		m.Under(&when, func() { alts[i].Value = run(alt.Value) })
	}
	return m.choose(alts)
}

// Present drops the missing alternatives of a value that is about to be used.
func (m *Machine) Present(v Value) Value {
	if choice, ok := v.(*Choice); !ok || !slices.ContainsFunc(choice.Alts, func(alt Alt) bool { return IsNothing(alt.Value) }) {
		return v
	}
	return m.mapAlts(v, func(alt Value) Value {
		if IsNothing(alt) {
			return nil
		}
		return alt
	})
}

// chosen runs code on one alternative of a choice. Whoever holds the choice sees that object only if it was
// chosen, so writes to its own fields are certain.
func (m *Machine) chosen(alt Value, run func() Value) Value {
	object, ok := alt.(*Object)
	if !ok || object.isMap {
		return run()
	}
	setBorn := func(born int) {
		object.born = born
		for _, slot := range object.list {
			slot.born = born
		}
	}
	defer setBorn(object.born)
	setBorn(max(object.born, m.epoch))
	return run()
}
