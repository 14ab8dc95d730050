package heap

// FewAlts is how many alternatives are quicker to compare one by one than to look up.
const FewAlts = 16

// distinctAlts gathers alternatives, keeping one of each value.
type distinctAlts struct {
	alts []Alt
	// places finds a value among many, as when a description is built in several optional steps.
	places map[identity]int
}

// identity is equal for two values just when Same holds of them.
type identity struct {
	of, this any
	text     string
}

// identityOf fails for a struct, which is the same as any other with its fields.
func identityOf(v Value) (key identity, ok bool) {
	switch v := v.(type) {
	case Str:
		return identity{text: v.Text}, true
	case Bool:
		return identity{of: v.Is, this: v.Injected}, true
	case *Unknown:
		return identity{of: (*Unknown)(nil)}, true
	case *External:
		return identity{of: (*External)(nil), text: v.Path}, true
	case *Func:
		return identity{of: v.Closure, this: v.This}, true
	case *Object:
		return identity{of: v.Body}, !v.ByValue
	}
	return identity{of: v}, true
}

func (h *Heap) mayHaveTwin(v Value) (labelled bool) {
	if record, ok := v.(*Object); ok && h.trial == nil {
		_, labelled = h.Likeness.Label(record)
	}
	return labelled
}

func (d *distinctAlts) add(h *Heap, alt Alt) {
	key, hasKey := identityOf(alt.Value)
	if !hasKey || len(d.alts) < FewAlts || h.mayHaveTwin(alt.Value) {
		d.alts = h.addAlt(d.alts, alt)
		return
	}
	if d.places == nil {
		d.places = make(map[identity]int, cap(d.alts))
		for i, known := range d.alts {
			if key, ok := identityOf(known.Value); ok {
				d.places[key] = i
			}
		}
	}
	if i, known := d.places[key]; known {
		h.addAlt(d.alts[i:i+1], alt)
	} else {
		d.places[key], d.alts = len(d.alts), append(d.alts, alt)
	}
}

// itemCounts says how often a long list holds each item that has a key. It is nil for a short one.
type itemCounts map[itemKey]int

type itemKey struct {
	identity
	when *Condition
}

func itemKeyOf(item Item) (itemKey, bool) {
	key, ok := identityOf(item.Value)
	return itemKey{key, item.When}, ok
}

func newItemCounts(items []Item) itemCounts {
	if len(items) <= 4*FewAlts {
		return nil
	}
	counts := make(itemCounts, len(items))
	for _, item := range items {
		if key, ok := itemKeyOf(item); ok {
			counts[key]++
		}
	}
	return counts
}

func (c itemCounts) remove(item Item) {
	if key, ok := itemKeyOf(item); ok && c != nil {
		c[key]--
	}
}
