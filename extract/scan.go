// Package extract reads a server's source tree and predicts its tools/list answer.
// It runs none of the server's code, and uses no network, database or clock.
package extract

import (
	"fmt"
	"io/fs"
	"path"

	"mcpcensus/extract/internal/source/tree"
)

// Version is raised whenever the same tree could give a different Result.
const Version = "2"

// Options narrows or widens a scan.
type Options struct {
	// Path is the server's folder in the tree. Empty means the root.
	Path string
	// Alone leaves out every separate server that is nested in the folder's own, and not only the smaller ones.
	Alone bool
	// Searches are counted beside the hints in Result.Mentions.
	Searches []Search
	// HintsOnly leaves out behaviour and parameters, which is quicker.
	HintsOnly bool
	// Routes gives each tool its Route, which keeps its files in memory.
	Routes bool
}

// Search is a named text search. Each of Terms is a literal, matched without regard to case.
type Search struct {
	Name  string
	Terms []string
}

// Scan reads the server in fsys, which should be a whole repository so that imports and lock files above
// Options.Path resolve. If that folder is missing, the error wraps fs.ErrNotExist.
func Scan(fsys fs.FS, options Options) (*Result, error) {
	scope := path.Clean(options.Path)
	info, err := fs.Stat(fsys, scope)
	if err != nil {
		return nil, fmt.Errorf("no folder %q in the tree: %w", scope, err)
	}
	if !info.IsDir() {
		scope = path.Dir(scope)
	}
	files, err := tree.New(fsys, scope)
	if err != nil {
		return nil, fmt.Errorf("listing the tree: %w", err)
	}
	result := &Result{
		Extractor: Version, Path: scope, HintsOnly: options.HintsOnly,
		Reasons: []Reason{}, SDKs: []SDK{}, Tools: []Tool{}, Unexplained: []Location{}, Findings: []Finding{},
	}
	if result.Mentions, err = findMentions(files, options.Searches); err != nil {
		return nil, err
	}
	addTools(files, options, result)
	addFindings(files, result)
	return result, nil
}
