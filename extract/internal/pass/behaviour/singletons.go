package behaviour

import (
	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/judge"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// What a handler makes on first use, every later call finds as others have left it. So it counts as the server's memory.

// maxAdoptedDepth is how far below such an object its parts are looked for.
const maxAdoptedDepth = 2

// adopt makes the fields and the empty collections of a new object count as older than the handler. A client's plain fields stay its own.
func (t *Tracer) adopt(value heap.Value, depth int) {
	for _, alt := range heap.Alts(value) {
		switch made := alt.Value.(type) {
		case *heap.List:
			if len(made.Items) == 0 {
				made.Born = 0
			}
		case *heap.Object:
			if t.m.Predates(made.Born) || made.Type != "" || depth > maxAdoptedDepth {
				continue
			}
			if calls.IsCollection(made) && len(made.Order) == 0 {
				made.Born = 0
			}
			isClient := t.IsService(made)
			for _, slot := range made.Order {
				if t.adopt(slot.Held, depth+1); !isClient && made.Class != nil || calls.IsCollection(slot.Held) {
					slot.Born = 0
				}
			}
		}
	}
}

// adoptSingleton does so for what Python shares between calls: the result of a cached function, and an instance of a class with __new__.
func (t *Tracer) adoptSingleton(fn *heap.Func, result heap.Value) {
	if !t.m.Unit.Family.ClassBodyRuns {
		return
	}
	if instance, ok := fn.This.(*heap.Object); ok && judge.IsConstructor(fn) && fn.Class.Members["__new__"] != nil {
		t.adopt(instance, 0)
	} else if heap.ClassOf(result) != nil && fn.Node.Func.Flags.Has(ir.Memoized) {
		t.adopt(result, 0)
	}
}

// openSingleton lets such an instance hold what its __new__, which is not run, gave it.
func (t *Tracer) openSingleton(fn *heap.Func) {
	if instance, ok := fn.This.(*heap.Object); ok && fn.Class != nil && instance.Open == nil && fn.Class.Members["__new__"] != nil && !t.m.Predates(instance.Born) {
		instance.Open = term.Input(term.State, fn.Node)
	}
}
