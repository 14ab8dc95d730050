package ir

import (
	"slices"
	"sync"
)

// Stretches is a list of places in a file that grows as its bodies are parsed. It is safe for concurrent use.
type Stretches struct {
	mutex sync.Mutex
	nodes []*Node
}

// Add adds a stretch.
func (s *Stretches) Add(stretch *Node) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.nodes = append(s.nodes, stretch)
}

// All returns the stretches found so far, in the order of the file.
func (s *Stretches) All() []*Node {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.SortedFunc(slices.Values(s.nodes), func(a, b *Node) int { return a.Start - b.Start })
}
