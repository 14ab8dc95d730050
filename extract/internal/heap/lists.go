package heap

import (
	"cmp"
	"slices"

	"mcpcensus/extract/internal/ir"
)

// EmptyList returns a new list, tuple or set.
func (h *Heap) EmptyList(flags ir.Flags) *List { return &List{Flags: flags, Born: h.Epoch} }

// NewList returns a list of the given values.
func (h *Heap) NewList(values ...Value) *List {
	list := h.EmptyList(0)
	for _, value := range values {
		list.Items = append(list.Items, Item{Value: value})
	}
	return list
}

// Tuple returns a list whose positions have meanings.
func (h *Heap) Tuple(values ...Value) *List {
	list := h.NewList(values...)
	list.Flags = ir.Tuple
	return list
}

// Push appends a value, conditionally if the list is older than the current condition.
func (h *Heap) Push(list *List, value Value) { h.PushWhen(list, value, nil) }

// PushWhen is Push for an element that is present only under a condition of its own.
func (h *Heap) PushWhen(list *List, value Value, when *Condition) {
	if when == nil && list.Born < h.Epoch {
		when = h.When
	}
	h.Steps++
	if len(list.Items) >= maxListLength {
		h.Steps = max(h.Steps, h.Limit+1)
		return
	}
	if list.Flags.Has(ir.Set) {
		h.Steps += len(list.Items) / 32
		for i, item := range list.Items {
			if Same(item.Value, value) {
				if when == nil || item.When.Off() && !when.Off() {
					list.Items[i].When = when
				}
				return
			}
		}
	}
	list.Items = append(list.Items, Item{h.CopyOf(value), when})
	list.Revision++
	for _, alias := range list.aliases() {
		alias.Items = append(slices.Clip(alias.Items), Item{value, h.Doubt(nil)})
		h.Steps += len(alias.Items) / 64
	}
}

// AnyOf is the result of a lookup whose key is unknown.
func (h *Heap) AnyOf(items []Item, at *ir.Node) Value {
	alts := append(make([]Alt, 0, 1+len(items)), Alt{Value: Undefined})
	for _, item := range items {
		if item.When == nil {
			item.When = h.Doubt(at)
		}
		alts = append(alts, Alt{Value: item.Value, When: item.When})
	}
	if len(items) == 0 {
		return Undefined
	}
	return h.Choose(alts)
}

// Values drops the conditions of some items.
func Values(items []Item) []Value {
	all := make([]Value, len(items))
	for i, item := range items {
		all[i] = item.Value
	}
	return all
}

// Rewrite gives a list other elements. Under a condition, the old ones come back as conditional when its region ends.
func (h *Heap) Rewrite(list *List, items []Item) {
	h.Steps += len(items) / 16
	h.replaceItems(list, items)
	for _, alias := range list.aliases() {
		alias.Items = h.blend(alias, alias.Items, items, h.Doubt(nil))
	}
}

func (h *Heap) replaceItems(list *List, items []Item) {
	if len(h.regions) > 0 {
		r := h.regions[len(h.regions)-1]
		if list.Born < r.id && !slices.ContainsFunc(r.lists, func(noted rewritten) bool { return noted.list == list }) {
			r.lists = append(r.lists, rewritten{list, slices.Clone(list.Items), list.Shuffled})
		}
	}
	list.Items = items
	list.Revision++
}

// rewritten is what a list held before a region changed it.
type rewritten struct {
	list     *List
	items    []Item
	shuffled bool
}

// Loosened returns the elements, none of them sure.
func (h *Heap) Loosened(items []Item, at *ir.Node) []Item {
	items = slices.Clone(items)
	for i := range items {
		if h.When.Implies(items[i].When) {
			items[i].When = h.Doubt(at)
		}
	}
	return items
}

// Blur models a change that is not known: elements may have gone or moved, and the given ones may have come.
func (h *Heap) Blur(list *List, at *ir.Node, added ...Item) {
	h.Rewrite(list, h.Loosened(slices.Concat(list.Items, added), at))
	list.Shuffled = true
}

// IsSure reports whether each element of the list is known to be there, and at its position.
func (h *Heap) IsSure(list *List) bool {
	h.Steps += len(list.Items) / 64
	return (!list.Shuffled || len(list.Items) < 2) && !slices.ContainsFunc(list.Items, func(item Item) bool { return !h.When.Implies(item.When) })
}

// Tally counts elements, of which some may be absent.
type Tally struct {
	sure, byDefault, all int
	// unbounded is set once an unknown number of elements was counted.
	unbounded bool
}

// Count adds an element.
func (t *Tally) Count(h *Heap, item Item) {
	switch t.all++; {
	case h.When.Implies(item.When):
		t.sure, t.byDefault = t.sure+1, t.byDefault+1
		return
	case item.When.OffCount() <= h.When.OffCount() || !item.When.Off():
		t.byDefault++
	}
	// In a handler, an element that may be absent was most likely added by one pass that stands for many.
	t.unbounded = t.unbounded || IsUnknown(item.Value) || h.OnTrial()
}

// Value returns the numbers that the count can be.
func (t Tally) Value(h *Heap, at *ir.Node) Value {
	if t.sure == t.all {
		return Num(t.all)
	}
	var alts []Alt
	wide := t.all-t.sure > FewAlts
	for count := t.sure; count <= t.all; count++ {
		alts = append(alts, Alt{Value: Num(count), When: h.Doubt(at), Off: count > t.byDefault})
		if wide && count < t.all {
			count = t.all - 1
		}
	}
	if wide || t.unbounded {
		alts = append(alts, Alt{Value: Lost(at), When: h.Doubt(at)})
	}
	return &Choice{alts}
}

// ElementAt returns each element that can be at a position, or nothing if the list can be too short.
// A negative position counts from the end.
func (h *Heap) ElementAt(list *List, position int, at *ir.Node) Value {
	elements := slices.All(list.Items)
	if position < 0 {
		position, elements = -position-1, slices.Backward(list.Items)
	}
	var alts []Alt
	var before Tally
	for _, item := range elements {
		if before.sure > position && !list.Shuffled {
			break
		}
		if before.Count(h, item); before.all > position || before.unbounded || list.Shuffled {
			alts = append(alts, Alt{Value: item.Value, When: cmp.Or(item.When, h.Doubt(at))})
		}
	}
	h.Steps += before.all / 64
	if before.sure <= position {
		alts = append(alts, Alt{Value: Undefined, When: h.Doubt(at)})
	}
	return h.Choose(alts)
}
