// Package behaviour follows each tool's handler to the calls that leave the program. It runs once the inventory is
// frozen, reads no tool's name, description or hints, and leaves the heap as it found it.
package behaviour

import (
	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/judge"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
	"mcpcensus/extract/internal/sdk"
)

// The steps of one handler, and of the start-up code that it may be the first to need. Most handlers take under 5,000.
const (
	handlerSteps = 150_000
	startupSteps = 300_000
)

// Behaviour is what one handler does.
type Behaviour struct {
	Changes, Destroys heap.Truth
	Reaches           []string
	Events            []Event
	Hosts             []Host
	// Passthrough lists the calls that send the client's own token on.
	Passthrough []*ir.Node
}

// Event is an action, or the end of a trail.
type Event = judge.Event

// Host is a machine that a call contacts.
type Host struct {
	Name string
	At   *ir.Node
}

// Unfollowed is the behaviour of a tool whose handler could not be followed at all.
func Unfollowed(at *ir.Node, why string) Behaviour {
	return Behaviour{Events: []Event{{Action: action.Action{Effect: table.Unknown, Detail: why}, Lost: true, Chain: []*ir.Node{at}}}}
}

// Tracer is the interp.Policy under which handlers run.
type Tracer struct {
	*judge.Judge
	c     *sdk.Catalog
	m     *interp.Machine
	rows  *table.Language
	words *table.Vocabulary
	// isAlone is set if the server has one tool, whose dispatcher need not look at the name.
	isAlone bool

	summaries    map[summaryKey][]*summary
	unused       map[*ir.Node]int
	placeholders map[*ir.Node]bool
	settings     map[*ir.Node][]string
	costs        map[*ir.Node]cost
	quiet        map[bound]bool

	*run
}

// run is the state of one handler's trial.
type run struct {
	tests map[*ir.Node]test
	// guards lists the tests that compare a parameter with something.
	guards []test
	prints map[*heap.Term]string
	state  state
	// repeats holds the summaries that are good for this handler alone, and running the calls in progress.
	repeats map[summaryKey]*summary
	running map[summaryKey]bool
	// dispatched is the tool's name, if its handler serves all tools.
	dispatched string
	// listed holds where such a tool was listed, and where its record was made.
	listed []*ir.Node
	// runs counts the calls of the project's functions.
	runs int
	// born is the epoch in which it began.
	born int
	// failed is where the handler surely throws, if it does.
	failed *ir.Node
}

// Trace makes a tracer the policy of a catalog's machine, which can then take no more inventory.
func Trace(c *sdk.Catalog, tools int) *Tracer {
	m := c.M
	t := &Tracer{
		c: c, m: m, rows: table.Of(m.Unit.Family.Name), words: table.Words(), isAlone: tools == 1,
		summaries: map[summaryKey][]*summary{}, unused: map[*ir.Node]int{}, placeholders: map[*ir.Node]bool{},
		settings: map[*ir.Node][]string{}, costs: map[*ir.Node]cost{}, quiet: map[bound]bool{},
	}
	t.Judge = judge.New(c, t)
	m.Policy, m.Models, m.Observer, m.Library = t, t, t, watchedLibrary{m.Library, t}
	return t
}

// Follow works out what a tool does when it is called by a name. Settle then gives the verdict.
func (t *Tracer) Follow(registration *sdk.Registration, name string) Behaviour {
	t.Terms = &term.Reader{IsResult: t.IsResult, IsOld: t.m.Predates}
	t.run = &run{tests: map[*ir.Node]test{}, state: newState(), repeats: map[summaryKey]*summary{}, running: map[summaryKey]bool{}}
	t.prints = map[*heap.Term]string{}
	t.Begin()
	m := t.m
	m.Limit, m.Reserve = m.Steps+handlerSteps, 0
	m.Apart(nil, func() {
		if start := t.starter(registration, name); start == nil {
			t.Lose(registration.At, "the tool's handler was not found")
		} else {
			m.Trial(t, func() {
				t.born = m.Epoch
				start()
				m.Exit = heap.Stayed
				t.compareCollections()
				t.FinishDrafts()
			})
			t.restoreCollections()
		}
	})
	// That is more likely a value that was misread than a tool that never works.
	if t.failed != nil && len(t.Events) == 0 {
		t.Lose(t.failed, "the handler seems always to fail")
	}
	if m.Spent() {
		t.Lose(m.Latest, "the handler ran out of steps")
	}
	return t.findings()
}
