package reach

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
)

// isInert reports whether a field of this name holds a schema or a handler, which only matter if something reads them.
func isInert(key string) bool {
	key = heap.Fold(key)
	return strings.HasSuffix(key, "schema") || strings.HasSuffix(key, "handler") && !strings.HasPrefix(key, "list") ||
		key == "parameters" || key == "properties" || key == "execute" || key == "callback"
}

// Splits reports whether v is a choice between records that have different names.
func (x *Explorer) Splits(v heap.Value) bool {
	choice, ok := v.(*heap.Choice)
	if !ok {
		return false
	}
	var names []heap.Value
	for _, alt := range choice.Alts {
		if object, ok := alt.Value.(*heap.Object); ok {
			if name := x.nameWithin(object, 1); name != nil && !slices.ContainsFunc(names, func(other heap.Value) bool { return heap.Same(name, other) }) {
				if names = append(names, name); len(names) > 1 {
					return true
				}
			}
		}
	}
	return false
}

func (x *Explorer) nameWithin(object *heap.Object, depth int) heap.Value {
	if slot := object.FoldedSlot("name"); slot != nil {
		return x.m.Read(slot)
	}
	for _, key := range []string{"toolname", "id"} {
		if slot := object.FoldedSlot(key); slot != nil && object.FoldedSlot("description") != nil {
			return x.m.Read(slot)
		}
	}
	for _, slot := range object.Order {
		if inner, ok := slot.Held.(*heap.Object); ok && depth > 0 {
			if name := x.nameWithin(inner, depth-1); name != nil {
				return name
			}
		}
	}
	return nil
}

// mayBeTool reports whether a value is, or holds, what a tool is made of.
func (x *Explorer) mayBeTool(v heap.Value) bool {
	switch v := v.(type) {
	case *heap.Func, *heap.Class, *heap.Module:
		return true
	case *heap.Object:
		return v.Model != nil || v.Base != nil || v.FoldedSlot("name") != nil || v.Class != nil && x.isWarm(v.Class.Scope.Module.Source)
	case *heap.List:
		return slices.ContainsFunc(v.Items[:min(len(v.Items), 4)], func(item heap.Item) bool {
			return slices.ContainsFunc(heap.Alts(item.Value), func(alt heap.Alt) bool {
				_, nested := alt.Value.(*heap.List) // which may be this one
				return nested || x.mayBeTool(alt.Value)
			})
		})
	case *heap.Choice:
		return slices.ContainsFunc(v.Alts, func(alt heap.Alt) bool { return x.mayBeTool(alt.Value) })
	}
	return false
}

// toolLikeness folds the copies of one tool that differ in nothing that is predicted.
type toolLikeness struct{}

func (toolLikeness) Label(record *heap.Object) (string, bool) {
	if slot := record.Find("name"); slot != nil && record.Class == nil && record.Find("inputSchema") != nil {
		name, ok := slot.Held.(heap.Str)
		return name.Text, ok
	}
	return "", false
}

func (toolLikeness) Twins(first, second *heap.Object) bool {
	mine, theirs := first.Find("annotations"), second.Find("annotations")
	if mine == nil || theirs == nil {
		return mine == theirs
	}
	hints, isRecord := mine.Held.(*heap.Object)
	others, alsoRecord := theirs.Held.(*heap.Object)
	return heap.Same(mine.Held, theirs.Held) || isRecord && alsoRecord && slices.EqualFunc(hints.Order, others.Order, func(a, b *heap.Slot) bool {
		return a.Key == b.Key && heap.Same(a.Held, b.Held)
	})
}
