package eval

import (
	"slices"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/project"
)

// Limits on one unit's evaluation. The largest real servers measured use under a fifth of the steps.
const (
	baseSteps      = 3_000_000
	stepsPerSource = 2_000
	probeSteps     = 60_000
	errandSteps    = 40_000
	maxDepth       = 3_000
	maxRecursion   = 12
	maxIterations  = 5_000
	maxListLength  = 50_000
	maxTextLength  = 4 << 20
)

// Models is how the SDK models see the program run. A nil result means that no model knows the case.
type Models interface {
	// Seeds returns the offsets in a file of what may create a server or register a tool.
	Seeds(source *project.Source) []int
	// Call models a call, or construction, of a library's symbol.
	Call(path string, call *Call) Value
	// Member models a member of an unknown value, or of an instance of a library's type.
	Member(receiver Value, name string, at *ir.Node) Value
	// Built is told of each record and instance once its fields are set.
	Built(object *Object)
}

// Machine evaluates one unit. It is not safe for concurrent use.
type Machine struct {
	Project *project.Project
	Unit    *project.Unit
	// When is the condition under which the current code runs.
	When *Condition
	// Root is the starting point from which the current code was reached.
	Root *Root
	// Obstacles lists what may have hidden tools.
	Obstacles []Obstacle
	// LoadsUnknownCode is set once the program imports a module whose name is unknown.
	LoadsUnknownCode bool

	models       Models
	steps, limit int
	// fullLimit is the limit outside the current root.
	fullLimit int
	// errandFrom is the limit outside the current errand, if there is one.
	errandFrom int
	depth      int
	exit       exit
	frame      *Frame

	regions            []*region
	epoch, regionCount int

	modules  map[string]*Module
	globals  map[globalKey]Value
	located  map[globalKey]string
	declared map[globalKey][]*Module
	// found holds the names of the tools seen so far.
	found        map[string]bool
	warm         map[*project.Source]bool
	blindResults map[*closure]Value
	aboutTools   map[*ir.Node]bool
	repeated     map[boundFunc]repetition
	// definitions counts the tool definitions built so far.
	definitions int
	fruitless   map[*ir.Node]int
	search      search
}

// Obstacle is something that stopped the evaluator.
type Obstacle struct {
	Code, Detail string
	File         string
	Line         int
}

// Frame is one call in progress.
type Frame struct {
	Caller *Frame
	Call   *Call
	Func   *Func

	when    *Condition
	returns []Alt
	yields  *List
}

// New returns a machine that has run nothing yet.
func New(repository *project.Project, unit *project.Unit, models Models) *Machine {
	return &Machine{
		Project: repository, Unit: unit, models: models, frame: &Frame{}, Root: &Root{},
		limit:   baseSteps + stepsPerSource*len(unit.Sources),
		modules: map[string]*Module{}, globals: map[globalKey]Value{}, located: map[globalKey]string{},
		declared: map[globalKey][]*Module{}, warm: map[*project.Source]bool{}, fruitless: map[*ir.Node]int{}, found: map[string]bool{},
		blindResults: map[*closure]Value{}, aboutTools: map[*ir.Node]bool{}, repeated: map[boundFunc]repetition{}, search: newSearch(),
	}
}

// Frame returns the innermost call in progress.
func (m *Machine) Frame() *Frame { return m.frame }

func (m *Machine) spent() bool { return m.steps > m.limit }

// Hinder records an obstacle, once per code and place.
func (m *Machine) Hinder(code, detail string, at *ir.Node) {
	obstacle := Obstacle{Code: code, Detail: detail}
	if at != nil {
		obstacle.File, obstacle.Line = at.File.Path, at.Line
	}
	for _, earlier := range m.Obstacles {
		if earlier == obstacle {
			return
		}
	}
	m.Obstacles = append(m.Obstacles, obstacle)
}

// metered runs code on a share of the remaining steps, so that one runaway call does not starve the rest.
func (m *Machine) metered(at *ir.Node, run func() Value) Value {
	if m.spent() {
		return &Unknown{At: at}
	}
	limit := m.limit
	m.limit = min(limit, m.steps+max((limit-m.steps)/2, 2*errandSteps))
	value := run()
	if m.spent() {
		if !m.isProbing() && !slices.ContainsFunc(m.Obstacles, func(o Obstacle) bool { return o.Code == "step_budget" }) {
			m.Hinder("step_budget", "evaluation ran out of steps here", at)
		}
		value = &Unknown{At: at}
	}
	m.limit = limit
	return value
}

// errand runs code that has no visible link with tools, such as loading a configuration, on few steps.
// If it turns out to define tools, it is given the usual share.
func (m *Machine) errand(at *ir.Node, run func() Value) Value {
	limit, outer, definitions := m.limit, m.errandFrom, m.definitions
	m.limit, m.errandFrom = m.steps+errandSteps, limit
	value := run()
	if m.spent() {
		if value = (&Unknown{At: at}); m.definitions > definitions {
			m.Hinder("step_budget", "evaluation ran out of steps here", at)
		}
	}
	m.limit, m.errandFrom = limit, outer
	return value
}

// NoteDefinition tells the machine that something like a tool was built.
func (m *Machine) NoteDefinition() {
	if m.definitions++; m.errandFrom > 0 {
		m.limit = max(m.limit, min(m.errandFrom, m.steps+errandSteps))
	}
}

// unknownFrom returns an unknown value that derives from another, and keeps its origin.
func (m *Machine) unknownFrom(origin Value, at *ir.Node) *Unknown {
	switch origin := origin.(type) {
	case *Unknown:
		if origin.At != nil {
			return origin
		}
	case *External:
		return &Unknown{At: at, From: origin.Path}
	}
	return &Unknown{At: at}
}

// Refill guarantees a later phase its share of steps, however many the earlier ones used.
func (m *Machine) Refill() { m.limit = max(m.limit, m.steps+baseSteps) }

// outsideErrand lifts an errand's limit for work that is done once for everyone, until the result is called.
func (m *Machine) outsideErrand() (resume func()) {
	if m.errandFrom == 0 {
		return func() {}
	}
	left, outer := m.limit-m.steps, m.errandFrom
	m.limit, m.errandFrom = outer, 0
	return func() { m.limit, m.errandFrom = min(outer, m.steps+left), outer }
}
