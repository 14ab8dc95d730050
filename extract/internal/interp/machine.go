// Package interp runs the intermediate form on abstract values. It knows no language by name, and nothing of MCP:
// what differs between languages, what libraries do and what is worth running are its collaborators'.
package interp

import (
	"slices"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/operate"
	"mcpcensus/extract/internal/reason"
	"mcpcensus/extract/internal/source/project"
)

// Limits on the evaluation of one unit.
const (
	MaxDepth     = 3_000
	maxRecursion = 12
)

// Machine evaluates one unit. It is not safe for concurrent use.
type Machine struct {
	operate.Operations
	Project *project.Project
	Unit    *project.Unit

	Semantics Semantics
	Library   Library
	Models    Models
	Policy    Policy
	// Observer is nil unless every path matters.
	Observer Observer

	// Obstacles lists what stopped evaluation.
	Obstacles []reason.Obstacle
	// LoadsUnknownCode is set once the program imports a module whose name is unknown.
	LoadsUnknownCode bool
	// Latest is the last node whose evaluation began.
	Latest *ir.Node

	Depth   int
	frame   *Frame
	modules map[string]*heap.Module
	parsed  map[*project.Source]parsedFile
	// consumer is the innermost statement that waits for a generator, and thrown holds the errors that none has caught.
	consumer *consumer
	thrown   []heap.Alt
	// importsOf holds, by a variable's name, what its imports must do before it changes.
	importsOf map[string][]func()
	// copiers are the modules that take their own copy of all of another's variables.
	copiers []*heap.Module
	// partials holds the classes that are declared in several parts.
	partials map[partialKey]*heap.Class
	chains   map[*ir.Node]*cases
	carriers map[*ir.Node]bool
}

// Frame is one call in progress.
type Frame struct {
	Caller *Frame
	Call   *Call
	Func   *heap.Func

	when     *heap.Condition
	returns  []heap.Alt
	yields   *heap.List
	deferred []func()
	consumer *consumer
}

// New returns a machine that has run nothing yet. It needs its Semantics, Library, Models and Policy before it can.
func New(repository *project.Project, unit *project.Unit) *Machine {
	m := &Machine{Project: repository, Unit: unit, frame: &Frame{}, importsOf: map[string][]func(){},
		modules: map[string]*heap.Module{}, parsed: map[*project.Source]parsedFile{}, partials: map[partialKey]*heap.Class{}, chains: map[*ir.Node]*cases{}, carriers: map[*ir.Node]bool{}}
	m.Operations = operate.On(program{m}, unit.Family)
	return m
}

// Frame returns the innermost call in progress.
func (m *Machine) Frame() *Frame { return m.frame }

// Hinder records an obstacle, once per code and place.
func (m *Machine) Hinder(code reason.Code, detail string, at *ir.Node) {
	if obstacle := reason.At(code, detail, at); !slices.Contains(m.Obstacles, obstacle) {
		m.Obstacles = append(m.Obstacles, obstacle)
	}
}

// Apart runs code that no call in progress has called, such as a module's top level.
func (m *Machine) Apart(when *heap.Condition, run func()) {
	frame := m.frame
	m.frame = &Frame{when: when}
	run()
	m.frame = frame
}
