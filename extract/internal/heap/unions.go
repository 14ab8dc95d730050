package heap

import (
	"cmp"
	"slices"

	"mcpcensus/extract/internal/ir"
)

// maxUnions is how many of the latest lists that stand for a list learn of a change to it.
const maxUnions = 8

// unite returns a list that stands for any of several: an element that some of them lack is conditional.
func (h *Heap) unite(lists []Alt) *List {
	union := h.EmptyList(lists[0].Value.(*List).Flags &^ ir.Tuple)
	// For each element: how many of the lists surely have it, and the last one that had it.
	var sure, lastIn []int
	places := map[any][]int{}
	for i, alt := range lists {
		list, previous := alt.Value.(*List), -1
		for _, item := range list.Items {
			h.Steps++
			bucket, when := h.bucketOf(item.Value), cmp.Or(item.When, alt.When, h.Doubt(nil))
			found := slices.IndexFunc(places[bucket], func(at int) bool {
				return (lastIn[at] != i || !isScalar(item.Value)) && h.alike(union.Items[at].Value, item.Value)
			})
			at := len(union.Items)
			if found < 0 {
				places[bucket], union.Items = append(places[bucket], at), append(union.Items, Item{item.Value, when})
				sure, lastIn = append(sure, 0), append(lastIn, -1)
			} else if at = places[bucket][found]; union.Items[at].When.Off() && !when.Off() {
				union.Items[at].When = when
			}
			if item.When == nil && lastIn[at] != i {
				sure[at]++
			}
			union.Shuffled = union.Shuffled || list.Shuffled || at <= previous
			previous, lastIn[at] = at, i
		}
		if len(lists) <= maxUnions {
			// A link would outlive a trial, and let its writes into an older list.
			if h.trial == nil {
				union.sources, list.unions = append(union.sources, list), append(list.unions[max(0, len(list.unions)-maxUnions):], union)
			}
		}
	}
	for i := range sure {
		if sure[i] == len(lists) {
			union.Items[i].When = nil
		}
	}
	return union
}

func isScalar(v Value) bool {
	_, is := Spell(v)
	return is
}

// bucketOf returns a key that is equal for values that are the same.
func (h *Heap) bucketOf(v Value) any {
	switch v := v.(type) {
	case Str:
		return v.Text
	case *Object:
		if label, labelled := h.Likeness.Label(v); labelled {
			return label
		} else if v.ByValue {
			return v.At
		}
		return v.Body
	case *Func:
		return v.Closure
	case *List:
		return v
	}
	return nil
}

// aliases returns the other lists that may be this one.
func (l *List) aliases() []*List { return slices.Concat(l.sources, l.unions) }

// blend returns elements that cover both old and, where when holds, changed.
func (h *Heap) blend(list *List, old, changed []Item, when *Condition) []Item {
	if len(old)+len(changed) > maxBlended && h.Spent() {
		return []Item{{Lost(nil), h.Doubt(nil)}}
	}
	left := newItemCounts(changed)
	among := func(items []Item, wanted Item) bool {
		if key, hasKey := itemKeyOf(wanted); hasKey && left != nil && len(items) > 1 {
			h.Steps += 4
			return left[key] > 0
		}
		at := slices.IndexFunc(items, func(item Item) bool { return item.When == wanted.When && Same(item.Value, wanted.Value) })
		h.Steps += (at + len(items) + 1) % (len(items) + 1) / 16
		return at >= 0
	}
	if len(old) == len(changed) && len(old) > FewAlts && !slices.ContainsFunc(old, func(item Item) bool { return !among(changed, item) }) {
		list.Shuffled = true
		return changed
	}
	var blended []Item
	for len(old)+len(changed) > 0 {
		switch {
		case len(old) > 0 && among(changed[:min(1, len(changed))], old[0]):
			left.remove(changed[0])
			blended, old, changed = append(blended, old[0]), old[1:], changed[1:]
		case len(old) > 0 && !among(changed, old[0]):
			blended, old = append(blended, Item{old[0].Value, h.Doubt(nil)}), old[1:]
		default:
			left.remove(changed[0])
			blended, changed = append(blended, Item{changed[0].Value, cmp.Or(changed[0].When, when)}), changed[1:]
		}
	}
	return blended
}

// MayBe reports whether two lists that are apart may yet be one, since one stands for the other among several.
func (l *List) MayBe(other *List) bool { return len(l.sources)+len(other.sources) > 0 }

// maxBlended is the length past which a list is given up once the steps have run out, since each test that is still open would copy it again.
const maxBlended = 8 * MaxAlts
