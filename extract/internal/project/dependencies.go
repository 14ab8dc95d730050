package project

import (
	"maps"
	"slices"
)

// Dependencies returns the names of the libraries that the package's manifest asks for, sorted.
func (pkg *Package) Dependencies() []string { return slices.Sorted(maps.Keys(pkg.manifest().needs)) }
