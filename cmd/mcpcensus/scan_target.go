package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpcensus/crawl"
	"mcpcensus/extract"
)

// origin says what was scanned or probed.
type origin struct {
	// Kind is "folder", "file", "github", "npm" or "pypi"; for a probe, "stdio", "http" or "file".
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Commit string `json:"commit,omitempty"`
	// File is the name of a downloaded package, which holds its version.
	File string `json:"file,omitempty"`
	// Digest is the SHA-256 of a file or a downloaded package.
	Digest string `json:"digest,omitempty"`
}

// target holds the flags that say how to find a server's source.
type target struct {
	path   *string
	remote *crawl.Options
}

func targetFlags(cmd *cobra.Command) *target {
	path := cmd.Flags().String("path", ".", "the server's `folder` inside the source, for a repository that holds several")
	return &target{path, sourceFlags(cmd)}
}

var (
	packageSource = regexp.MustCompile(`(?i)^(npm|pypi):(.*)$`)
	githubSource  = regexp.MustCompile(`^(?:https?://)?(?:github\.com/)?([[:alnum:]][\w-]*/[\w.-]+?)(?:\.git)?/?(@.+)?$`)
)

// scan reads source, which is a path if one exists by that name.
func (t *target) scan(ctx context.Context, source string) (*scanned, error) {
	info, err := os.Stat(source)
	switch {
	case err == nil && info.IsDir():
		return t.scanFolder(source)
	case err == nil:
		return t.scanFile(source)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	if match := packageSource.FindStringSubmatch(source); match != nil {
		return t.scanRelease(ctx, strings.ToLower(match[1]), match[2])
	}
	if match := githubSource.FindStringSubmatch(source); match != nil && !isArchive(source) {
		return t.scanRepository(ctx, match[1]+match[2])
	}
	return nil, fmt.Errorf("there is no folder or file %q, and it is not owner/repo[@ref], npm:NAME or pypi:NAME", source)
}

func isArchive(name string) bool {
	return slices.Contains([]string{".tar", ".gz", ".tgz", ".whl", ".zip"}, strings.ToLower(filepath.Ext(name)))
}

func (t *target) scanFolder(dir string) (*scanned, error) {
	// An os.Root refuses every link that leads out of the folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return t.scanTree(workingCopy{root.FS(), t.scope()}, origin{Kind: "folder", Name: dir})
}

func (t *target) scanFile(name string) (*scanned, error) {
	file, err := crawl.ReadPackage(name)
	if err != nil && !isArchive(name) {
		return nil, fmt.Errorf("%w\nFor a source file, name its project's folder. For a saved tools/list answer, use probe", err)
	} else if err != nil {
		return nil, err
	}
	return t.scanTree(file.Files, origin{Kind: "file", Name: name, Commit: file.Files.Commit(), Digest: file.Digest})
}

func (t *target) scanRelease(ctx context.Context, registry, name string) (*scanned, error) {
	release, err := crawl.DownloadPackage(ctx, registry, name)
	if err != nil {
		return nil, err
	}
	return t.scanTree(release.Files, origin{Kind: registry, Name: registry + ":" + name, File: release.Name, Digest: release.Digest})
}

func (t *target) scanRepository(ctx context.Context, name string) (*scanned, error) {
	client, err := crawl.NewClient(*t.remote)
	if err != nil {
		return nil, err
	}
	files, err := client.Open(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("there is no such folder, and as a repository: %w", err)
	}
	return t.scanTree(files, origin{Kind: "github", Name: name, Commit: files.Commit()})
}

func (t *target) scope() string { return path.Clean(filepath.ToSlash(*t.path)) }

func (t *target) scanTree(files fs.FS, from origin) (*scanned, error) {
	if !fs.ValidPath(t.scope()) {
		return nil, fmt.Errorf("--path %s must be relative to %s and stay inside it", *t.path, from.Name)
	}
	result, err := extract.Scan(files, extract.Options{Path: t.scope()})
	if err != nil {
		return nil, fmt.Errorf("scanning %s: %w", from.Name, err)
	}
	return &scanned{savedFormat, from, result}, nil
}
