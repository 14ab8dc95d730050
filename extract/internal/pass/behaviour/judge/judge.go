// Package judge says what each call that leaves the program does, and keeps those events for one handler.
package judge

import (
	"slices"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/sdk"
)

// Event is an action, or the end of a trail, with the way to it.
type Event struct {
	action.Action
	// Lost is set if the trail ends here. Detail then says why.
	Lost bool
	// Chain runs from the handler to the call.
	Chain []*ir.Node
	// Parameters and Settings decide whether it happens.
	Parameters, Settings []string

	// When is the undecided test under which it happens.
	When *heap.Condition
	// PassesToken is set if it carries the client's own token.
	PassesToken bool
	// draft is set if it only marks where one starts.
	draft *draft
}

// Handler is what a judge asks of whoever runs the code.
type Handler interface {
	// IsGuarded reports whether the caller's part in a value was compared with something before.
	IsGuarded(v heap.Value) bool
	// Supplied returns what a container gives for the type that a call names, or nil.
	Supplied(call *interp.Call) heap.Value
}

// Judge turns calls into events.
type Judge struct {
	*calls.Reader
	m        *interp.Machine
	rows     *table.Language
	words    *table.Vocabulary
	handler  Handler
	purposes map[*ir.Node]string

	Log
}

// Log is what one handler has done so far.
type Log struct {
	Events []Event
	// Sent holds the calls that send a request which another call built, and those that start a draft.
	Sent []Event
	// SawHeaders is set once it has looked at the request's headers or credentials.
	SawHeaders bool
	// CommandSteps counts the calls that built a command, which no summary can stand for.
	CommandSteps int
	// drafts holds, for each call of a builder, what it last added to.
	drafts map[*ir.Node]*draft
}

// New returns a judge of a catalog's code.
func New(c *sdk.Catalog, handler Handler) *Judge {
	return &Judge{Reader: calls.NewReader(c), m: c.M, rows: table.Of(c.M.Unit.Family.Name), words: table.Words(), handler: handler, purposes: map[*ir.Node]string{}}
}

// Begin starts the log of another handler.
func (j *Judge) Begin() { j.Log = Log{drafts: map[*ir.Node]*draft{}} }

// Forget drops what the calls at a place have built.
func (j *Judge) Forget(at *ir.Node) {
	delete(j.drafts, at)
	delete(j.Results, at)
}

// Chain returns the calls in progress, outermost first, and then at.
func (j *Judge) Chain(at *ir.Node) []*ir.Node {
	chain := append(make([]*ir.Node, 0, 12), at)
	for frame := j.m.Frame(); frame != nil && frame.Call != nil; frame = frame.Caller {
		chain = append(chain, frame.Call.At)
	}
	slices.Reverse(chain)
	return slices.DeleteFunc(chain, func(n *ir.Node) bool { return n == nil })
}

// HelperDepth is 0 in the handler, 1 in a function that the handler called, and 2 in any further one.
func (j *Judge) HelperDepth() (depth int) {
	for frame := j.m.Frame(); depth < 2 && frame.Func != nil && frame.Caller != nil && frame.Caller.Func != nil; frame = frame.Caller {
		depth++
	}
	return depth
}

// Event returns an action with the way to it.
func (j *Judge) Event(done action.Action, at *ir.Node) Event {
	if done.Reach == action.Memory {
		done.Given = done.Effect == table.Create
	}
	return Event{Action: done, Chain: j.Chain(at), When: j.m.When}
}

// Record adds an action to the log.
func (j *Judge) Record(done action.Action, at *ir.Node) {
	j.Events = append(j.Events, j.Event(done, at))
}

// Lose records that the trail ends.
func (j *Judge) Lose(at *ir.Node, why string) {
	end := j.Event(action.Action{Effect: table.Unknown, Detail: why}, at)
	end.Lost = true
	j.Events = append(j.Events, end)
}

// IsConstructor reports whether a function makes its class's instances.
func IsConstructor(fn *heap.Func) bool {
	return fn.Class != nil && slices.ContainsFunc(fn.Class.Members[ir.ConstructorName], func(member heap.Member) bool { return member.Value == fn.Node })
}
