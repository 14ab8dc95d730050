package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"mcpcensus/extract"
)

// origin says what was scanned.
type origin struct {
	// Kind is "folder", "file", "github", "npm" or "pypi".
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Commit string `json:"commit,omitempty"`
	// Digest is the SHA-256 of a file or a downloaded package.
	Digest string `json:"digest,omitempty"`
}

// target holds the flags that say how to find a server's source.
type target struct {
	path *string
}

func targetFlags(cmd *cobra.Command) *target {
	return &target{path: cmd.Flags().String("path", ".", "the server's `folder` inside the source, for a repository that holds several")}
}

func (t *target) scan(_ context.Context, source string) (*scanned, error) {
	// An os.Root refuses every link that leads out of the folder.
	root, err := os.OpenRoot(source)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return t.scanTree(root.FS(), origin{Kind: "folder", Name: source})
}

func (t *target) scanTree(files fs.FS, from origin) (*scanned, error) {
	scope := path.Clean(filepath.ToSlash(*t.path))
	if !fs.ValidPath(scope) {
		return nil, fmt.Errorf("--path %s must be relative to %s and stay inside it", *t.path, from.Name)
	}
	result, err := extract.Scan(files, extract.Options{Path: scope})
	if err != nil {
		return nil, fmt.Errorf("scanning %s: %w", from.Name, err)
	}
	return &scanned{savedFormat, from, result}, nil
}
