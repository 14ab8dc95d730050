package behaviour

import (
	"regexp"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/source/project"
)

// This file holds the parts of interp.Policy, interp.Models and interp.Observer that only say to run everything.

// Enters implements interp.Policy.
func (*Tracer) Enters(*ir.Node) bool { return true }

// Matters implements interp.Policy. A limit that cuts a handler short shows as its steps running out.
func (*Tracer) Matters(*ir.Node) bool { return false }

// Mentions implements interp.Policy.
func (*Tracer) Mentions(string) bool { return false }

// Defers implements interp.Policy. Start-up code builds schemas that no handler reads.
func (t *Tracer) Defers(*ir.Node) bool { return !t.m.OnTrial() }

// Forces implements interp.Policy.
func (*Tracer) Forces(*ir.Node) bool { return false }

// Imports implements interp.Policy.
func (*Tracer) Imports(*project.Source) bool { return false }

// Splits implements interp.Policy.
func (*Tracer) Splits(heap.Value) bool { return false }

// Shared implements interp.Policy: start-up code is not the handler's to pay for.
func (t *Tracer) Shared() (resume func()) {
	left := t.m.Limit - t.m.Steps
	t.m.Limit = t.m.Steps + startupSteps
	return func() { t.m.Limit = t.m.Steps + left }
}

// Made implements interp.Policy.
func (*Tracer) Made(*heap.Func) {}

// Consumed implements interp.Policy.
func (*Tracer) Consumed(*heap.Func) {}

// Stored implements interp.Policy. A library calls what is put in a field such as onmessage.
func (t *Tracer) Stored(name string, fn *heap.Func) {
	if strings.HasPrefix(name, "on") && t.m.OnTrial() {
		t.callBack(fn, t.m.NewCall(fn.Node, nil), &heap.Unknown{At: fn.Node})
	}
}

// Initialized implements interp.Policy.
func (*Tracer) Initialized(*ir.Node, heap.Value) {}

// PassedOver implements interp.Policy.
func (*Tracer) PassedOver(*ir.Node, []*ir.Node, *heap.Scope) {}

// Unparsed implements interp.Policy. What such a file exports is unknown, so a call of it ends the trail.
func (*Tracer) Unparsed(*project.Source, error) {}

// Unmodelled implements interp.Observer.
func (t *Tracer) Unmodelled(n *ir.Node) {
	if !t.m.OnTrial() {
		return
	}
	for _, call := range callInText.FindAllStringSubmatch(quotedText.ReplaceAllString(n.Source(), `""`), -1) {
		if effect, _ := t.words.Judge(call[1]); !t.rows.Data[call[1]] && effect != table.Nothing && (call[1][0] >= 'a' || effect != table.Unknown || !t.CapitalsConstruct()) {
			t.Lose(n, "code that calls "+call[1]+" is in a form that is not read")
			return
		}
	}
}

var (
	callInText = regexp.MustCompile(`(\w+)(?:(?:::)?<[\w<>, ]*>|!)?\(`)
	quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// Failed implements interp.Observer.
func (t *Tracer) Failed(n *ir.Node) {
	if t.m.OnTrial() && (t.m.When == nil || t.m.When.Parent == nil) {
		t.failed = n
	}
}

// Abandoned implements interp.Policy. The loop's body has run, so its actions are known.
func (*Tracer) Abandoned(*ir.Node, *heap.Scope) {}

// Member implements interp.Models.
func (t *Tracer) Member(receiver heap.Value, name string, at *ir.Node) heap.Value {
	t.NoteHeaders(name)
	return t.TypedMember(receiver, name, at)
}
