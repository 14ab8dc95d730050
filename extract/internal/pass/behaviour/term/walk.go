package term

import (
	"slices"
	"sync"

	"mcpcensus/extract/internal/heap"
)

// maxVisited bounds a walk. A loop can make a term as deep as it had steps.
const maxVisited = 400

// maxWaiting keeps a walk from listing all of a large table, of which it could visit only a little.
const maxWaiting = 8 * maxVisited

type walk struct {
	stack []heap.Value
	seen  map[heap.Value]bool
}

var walks = sync.Pool{New: func() any { return &walk{seen: map[heap.Value]bool{}} }}

// Walk visits a value and, while visit returns true, what it holds or was made from. It computes nothing that is delayed.
func Walk(v heap.Value, visit func(heap.Value) bool) {
	w := walks.Get().(*walk)
	push := func(part heap.Value) bool {
		w.stack = append(w.stack, part)
		return len(w.stack) < maxWaiting
	}
	for push(v); len(w.stack) > 0 && len(w.seen) < maxVisited; {
		next := w.stack[len(w.stack)-1]
		if w.stack = w.stack[:len(w.stack)-1]; next == nil || w.seen[next] {
			continue
		}
		if w.seen[next] = true; visit(next) {
			eachPart(next, push)
		}
	}
	clear(w.seen)
	w.stack = w.stack[:0]
	walks.Put(w)
}

// eachPart yields what a value holds or was made from, until yield returns false.
func eachPart(v heap.Value, yield func(heap.Value) bool) {
	eachItem := func(items []heap.Item) {
		for _, item := range items {
			if !yield(item.Value) {
				return
			}
		}
	}
	switch v := v.(type) {
	case *heap.Unknown:
		if v.Term != nil && yield(v.Term.Of) && !slices.ContainsFunc(v.Term.Parts, func(part heap.Value) bool { return !yield(part) }) && v.Term.Named != nil {
			yield(v.Term.Named)
		}
	case *heap.Choice:
		for _, alt := range v.Alts {
			if !yield(alt.Value) {
				return
			}
		}
	case *heap.List:
		eachItem(v.Items)
	case *heap.Object:
		if !slices.ContainsFunc(v.Order, func(slot *heap.Slot) bool { return !yield(slot.Held) }) && yield(v.Open) && yield(v.Base) {
			eachItem(v.Strays)
		}
	}
}

// Holds reports whether a value, or anything that Walk finds in it, passes a test.
func Holds(v heap.Value, test func(heap.Value) bool) bool {
	return Finds(v, func(part heap.Value) (found, descend bool) { return test(part), true })
}

// Finds is Holds with a test that also says whether to look inside a value.
func Finds(v heap.Value, test func(heap.Value) (found, descend bool)) (found bool) {
	Walk(v, func(part heap.Value) (descend bool) {
		if !found {
			found, descend = test(part)
		}
		return descend && !found
	})
	return found
}
